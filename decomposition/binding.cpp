#include "decomposition/binding.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "decomposition/memory_limits.hpp"
#include "kernels/cpu/threads.hpp"
#include "seston/error.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace seston {
namespace {

bool mpi_takes_device_pointers() {
#ifdef OMPI_HAVE_MPI_EXT_CUDA
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

/// The cores that this rank may use, unless other ranks may use them too.
int thread_share(const Ranks& host) {
  cpu_set_t own;
  sched_getaffinity(0, sizeof(own), &own);
  cpu_set_t all = own;
  MPI_Allreduce(MPI_IN_PLACE, &all, sizeof(all), MPI_BYTE, MPI_BOR, host.communicator());
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return cpu::thread_count();
  return std::clamp(CPU_COUNT(&all) / host.count(), 1, CPU_COUNT(&own));
}

bool wants_gpu(const Ranks& ranks, DeviceChoice choice, const GpuCensus& census) {
  const std::int64_t without = ranks.sum(census.count == 0 ? 1 : 0);
  if (without == 0) return true;
  if (choice != DeviceChoice::gpu && without == ranks.count()) return false;
  const auto problems = ranks.gather(census.count == 0 ? "has no GPU: " + census.problem : "");
  const auto first = std::ranges::find_if(problems, [](const auto& text) { return !text.empty(); });
  throw InputError(fmt::format("rank {} {}. Give every rank a GPU, or run with --device cpu",
                               first - problems.begin(), *first));
}

std::string report_lines(const std::vector<std::string>& devices) {
  std::string report;
  for (std::size_t first = 0, end = 0; first < devices.size(); first = end) {
    while (end < devices.size() && devices[end] == devices[first]) ++end;
    report += end - first == 1 ? fmt::format("rank {}: {}\n", first, devices[first])
                               : fmt::format("ranks {}-{}: {}\n", first, end - 1, devices[first]);
  }
  return report;
}

}  // namespace

void prepare_device(DeviceChoice choice) {
  const char* rank_on_host = std::getenv("OMPI_COMM_WORLD_LOCAL_RANK");
  if (rank_on_host == nullptr) rank_on_host = std::getenv("SLURM_LOCALID");
  if (choice == DeviceChoice::cpu || rank_on_host == nullptr) return;
  const int gpus = count_gpus().count;
  if (gpus > 0) prepare_gpu(gpu_for(std::stoi(rank_on_host), gpus));
}

Binding bind_device(const Ranks& ranks, const Placement& placement) {
  const Ranks host = ranks.on_this_host();
  const GpuCensus census = placement.device == DeviceChoice::cpu ? GpuCensus{} : count_gpus();
  const bool is_gpu = wants_gpu(ranks, placement.device, census);

  Binding binding;
  cpu::use_threads(thread_share(host));
  binding.device = is_gpu ? make_gpu_device(gpu_for(host.rank(), census.count)) : make_cpu_device();

  std::array<char, MPI_MAX_PROCESSOR_NAME> host_name{};
  int length = 0;
  MPI_Get_processor_name(host_name.data(), &length);
  const std::string name = binding.device->name();
  binding.report = report_lines(ranks.gather(fmt::format("{} on {}", name, host_name.data())));

  // A GPU's name ends with its bus address, which is the same for all ranks that share it.
  const auto address = [](const std::string& text) { return text.substr(text.rfind(' ')); };
  const auto sharers = std::ranges::count_if(host.gather(name), [&](const std::string& other) {
    return !is_gpu || address(other) == address(name);
  });
  MemoryLimit memory{binding.device->free_bytes() / sharers, is_gpu ? "the GPU" : "the host"};
  if (!is_gpu) memory = limit_host_memory(memory, host);
  binding.memory_share = memory.bytes;
  binding.memory_source = memory.source;

  if (!is_gpu) return binding;
  // Open MPI is very slow to send device memory to the sending rank itself.
  const bool sends_to_itself = placement.self_exchange != std::array<bool, 3>{};
  const std::int64_t is_aware = mpi_takes_device_pointers() && !sends_to_itself ? 1 : 0;
  binding.is_staged = placement.transport == TransportChoice::automatic
                          ? ranks.min(is_aware) == 0
                          : placement.transport == TransportChoice::staged;
  if (ranks.count() > 1 || sends_to_itself) {
    binding.report += binding.is_staged ? "messages are staged through pinned host memory\n"
                                        : "messages go through CUDA-aware MPI\n";
  }
  return binding;
}

}  // namespace seston
