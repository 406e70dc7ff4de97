// Gives each rank its device, and decides whether MPI gets device pointers.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "decomposition/communicator.hpp"
#include "kernels/core/device.hpp"
#include "seston/placement.hpp"

namespace seston {

/// What a Context holds.
struct Binding {
  Communicator ranks;
  Placement placement;
  std::unique_ptr<Device> device{};
  int gpu = 0;
  int threads = 1;
  bool is_staged = false;        ///< Whether messages pass through pinned host memory.
  std::size_t memory_share = 0;  ///< The device's free bytes, divided among its ranks.
  std::string memory_source{};   ///< What limits them: the device, an rlimit or a cgroup.
  std::string report{};          ///< A description of each rank's device, for the log.

  /// CUDA's current GPU and OpenMP's thread count belong to the calling thread, so another binding
  /// may have changed them. This sets both. Local.
  void activate() const;
};

/// Ranks on one host take its visible GPUs in turn. Under a launcher that shows each rank only its
/// own GPU, that is the one.
constexpr int gpu_for(int local_rank, int visible_gpus) { return local_rank % visible_gpus; }

/// The process's rank among all of the job's processes on this host. `host` holds those of `ranks`.
/// If `ranks` is only a part of the job, the others cannot be asked, and the launcher tells.
int rank_on_host(const Communicator& ranks, const Communicator& host);

/// The rank's own entry of a CUDA_VISIBLE_DEVICES that lists MIG instances, or else an empty text.
/// A process can use only the first instance that it is shown.
std::string mig_instance_for(int local_rank, const std::string& visible_devices);

/// Call before MPI_Init. Open MPI sets up its direct transfers between GPUs only if it then finds
/// the rank's GPU in use, and otherwise passes device memory through the host in small pieces.
void prepare_device(DeviceChoice choice);

/// All ranks get the same kind of device. Collective; throws InputError, also for a job that was
/// given GPUs and can use none, unless the CPU was asked for.
Binding bind_device(const Communicator& ranks, const Placement& placement);

}  // namespace seston
