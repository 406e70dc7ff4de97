#include "decomposition/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "decomposition/memory_limits.hpp"
#include "kernels/core/threads.hpp"
#include "kernels/cpu/cores.hpp"
#include "seston/error.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace seston {
namespace {

bool mpi_takes_device_pointers() {
#ifdef SESTON_MPI_HAS_CUDA_QUERY
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The value of the first of these variables that is set.
std::optional<int> first_number(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (!variable(name).empty()) return std::atoi(variable(name).c_str());
  return std::nullopt;
}

/// From Open MPI, MPICH or SLURM. SLURM comes last, as it may have started the others' launchers.
std::optional<int> launchers_local_rank() {
  return first_number({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"});
}

bool is_whole_job(const Communicator& ranks) {
  return ranks.size() == Communicator::world().size();
}

/// A thread for each core that this rank may use, unless other ranks may use those cores too.
int share_cores(const Communicator& ranks, const Communicator& host) {
  const cpu_set_t own = cpu::usable_cores();
  cpu_set_t all = own;
  MPI_Allreduce(MPI_IN_PLACE, &all, sizeof(all), MPI_BYTE, MPI_BOR, host.handle());
  // Ranks with the same cores would all bind their threads to the first of them.
  if (host.sum(CPU_COUNT(&own)) > CPU_COUNT(&all)) cpu::unbind_threads();
  if (const int asked = first_number({"OMP_NUM_THREADS"}).value_or(0); asked > 0) return asked;
  const int of_job = first_number({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}).value_or(1);
  const int sharers = is_whole_job(ranks) ? host.size() : std::max(host.size(), of_job);
  return std::clamp(CPU_COUNT(&all) / sharers, 1, CPU_COUNT(&own));
}

/// The variable by which a scheduler or the user has given GPUs to this process, if there is one.
std::string gpu_grant() {
  const auto setting = [](const char* name) { return fmt::format("{}={}", name, variable(name)); };
  if (std::atoi(variable("SLURM_GPUS_ON_NODE").c_str()) > 0) return setting("SLURM_GPUS_ON_NODE");
  for (const char* list : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES"}) {
    const std::string ids = variable(list);
    // Anything else, such as -1 or NoDevFiles, is a way to show no GPU.
    if (std::isdigit(ids[0]) != 0 || ids.starts_with("GPU-") || ids.starts_with("MIG-"))
      return setting(list);
  }
  return "";
}

/// Call before CUDA starts. Returns the instance, if the rank has one.
std::string select_mig_instance(int local_rank) {
  std::string instance = mig_instance_for(local_rank, variable("CUDA_VISIBLE_DEVICES"));
  if (!instance.empty()) setenv("CUDA_VISIBLE_DEVICES", instance.c_str(), 1);
  return instance;
}

bool wants_gpu(const Communicator& ranks, DeviceChoice choice, const GpuCount& gpus) {
  if (choice == DeviceChoice::cpu) return false;
  const std::int64_t without = ranks.sum(gpus.count == 0 ? 1 : 0);
  if (without == 0) return true;
  const std::string grant = gpu_grant();
  const bool was_given_gpus = ranks.sum(grant.empty() ? 0 : 1) > 0;
  if (choice != DeviceChoice::gpu && without == ranks.size() && !was_given_gpus) return false;

  const std::string problem = fmt::format(
      "has no GPU{}: {}", grant.empty() ? "" : fmt::format(" despite {:.80}", grant), gpus.problem);
  const auto problems = ranks.gather(gpus.count == 0 ? problem : "");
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

std::string mig_instance_for(int local_rank, const std::string& visible_devices) {
  std::vector<std::string> instances;
  std::istringstream list(visible_devices);
  for (std::string entry; std::getline(list, entry, ',');) {
    if (entry.starts_with("MIG-")) instances.push_back(entry);
  }
  if (instances.empty()) return "";
  return instances[gpu_for(local_rank, static_cast<int>(instances.size()))];
}

int rank_on_host(const Communicator& ranks, const Communicator& host) {
  if (is_whole_job(ranks)) return host.rank();
  return launchers_local_rank().value_or(Communicator::world().rank());
}

void prepare_device(DeviceChoice choice) {
  const std::optional<int> local_rank = launchers_local_rank();
  if (choice == DeviceChoice::cpu || !local_rank) return;
  select_mig_instance(*local_rank);
  const int gpus = count_gpus().count;
  if (gpus > 0) prepare_gpu(gpu_for(*local_rank, gpus));
}

void Binding::activate() const {
  cpu::use_threads(threads);
  if (device->is_gpu()) prepare_gpu(gpu);
}

Binding bind_device(const Communicator& ranks, const Placement& placement) {
  ranks.collectively([&] {
    if (placement.threads.value_or(1) < 1) throw InputError("Placement::threads must be 1 or more");
    if (placement.gpu.value_or(0) < 0) throw InputError("Placement::gpu must be 0 or more");
  });
  const Communicator host = ranks.on_this_host();
  const int wanted = placement.gpu.value_or(rank_on_host(ranks, host));
  const bool may_use_gpu = placement.device != DeviceChoice::cpu;
  const std::string instance = may_use_gpu ? select_mig_instance(wanted) : "";
  const GpuCount gpus = may_use_gpu ? count_gpus() : GpuCount{};
  const bool is_gpu = wants_gpu(ranks, placement.device, gpus);
  ranks.collectively([&] {
    if (!may_use_gpu || !placement.gpu || wanted < gpus.count || !instance.empty()) return;
    throw InputError(fmt::format("Placement::gpu is {}, but rank {} sees {} GPUs, numbered from 0",
                                 wanted, ranks.rank(), gpus.count));
  });

  Binding binding{.ranks = ranks.duplicate(),
                  .placement = placement,
                  .gpu = is_gpu ? gpu_for(wanted, gpus.count) : 0,
                  .threads = placement.threads.value_or(share_cores(ranks, host))};
  binding.device = is_gpu ? make_gpu_device(binding.gpu) : make_cpu_device();
  binding.activate();

  std::array<char, MPI_MAX_PROCESSOR_NAME> host_name{};
  int length = 0;
  MPI_Get_processor_name(host_name.data(), &length);
  // A GPU's name ends with its bus address, which the MIG instances of one GPU have in common.
  const std::string name = binding.device->name() + (instance.empty() ? "" : " " + instance);
  binding.report = report_lines(ranks.gather(fmt::format("{} on {}", name, host_name.data())));
  if (may_use_gpu && !is_gpu) binding.report += fmt::format("no GPU is used: {}\n", gpus.problem);

  const auto identity = [](const std::string& text) { return text.substr(text.rfind(' ')); };
  const auto sharers = std::ranges::count_if(host.gather(name), [&](const std::string& other) {
    return !is_gpu || identity(other) == identity(name);
  });
  MemoryLimit memory{binding.device->free_bytes() / sharers, is_gpu ? "the GPU" : "the host"};
  if (!is_gpu) memory = limit_host_memory(memory, host);
  binding.memory_share = memory.bytes;
  binding.memory_source = memory.source;

  if (!is_gpu) return binding;
  // Open MPI is very slow to send device memory to the sending rank itself, and MIG instances
  // cannot share memory.
  const bool sends_to_itself = placement.self_exchange != std::array<bool, 3>{};
  const std::int64_t is_aware =
      mpi_takes_device_pointers() && !sends_to_itself && instance.empty() ? 1 : 0;
  binding.is_staged = placement.transport == TransportChoice::automatic
                          ? ranks.min(is_aware) == 0
                          : placement.transport == TransportChoice::staged;
  if (ranks.size() > 1 || sends_to_itself) {
    binding.report += binding.is_staged ? "messages are staged through pinned host memory\n"
                                        : "messages go through CUDA-aware MPI\n";
  }
  return binding;
}

}  // namespace seston
