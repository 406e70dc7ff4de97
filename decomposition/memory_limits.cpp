#include "decomposition/memory_limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>

namespace seston {
namespace {

/// What the limits on the address space and on the data segment leave.
std::vector<MemoryLimit> resource_limits() {
  std::array<std::size_t, 6> pages{};  // proc(5): the whole size comes first, and the data last
  std::ifstream statm("/proc/self/statm");
  for (std::size_t& count : pages) statm >> count;

  const auto left = [](auto resource, std::size_t used_pages) -> std::size_t {
    rlimit limit{};
    getrlimit(resource, &limit);
    return limit.rlim_cur - std::min(limit.rlim_cur, used_pages * sysconf(_SC_PAGESIZE));
  };
  return {{left(RLIMIT_AS, pages.front()), "ulimit -v"},
          {left(RLIMIT_DATA, pages.back()), "ulimit -d"}};
}

}  // namespace

std::vector<MemoryLimit> cgroup_limits(const std::filesystem::path& root) {
  std::vector<MemoryLimit> limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // cgroups(7): each line is ID:CONTROLLERS:PATH, with no controllers in version 2.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && ("," + controllers + ",").find(",memory,") == std::string::npos) continue;
    // A container mounts its own group as the top one, so folders on the way may be missing.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const std::filesystem::path file = root / "sys/fs/cgroup" / controllers / group /
                                         (is_version_2 ? "memory.max" : "memory.limit_in_bytes");
      if (std::size_t bytes = 0; std::ifstream(file) >> bytes) limits.push_back({bytes, file});
      if (group.empty()) break;
    }
  }
  return limits;
}

MemoryLimit limit_host_memory(MemoryLimit share, const Communicator& host) {
  std::vector<MemoryLimit> limits = cgroup_limits();
  const std::hash<std::string> hash;
  std::vector<std::size_t> groups;
  groups.reserve(limits.size());
  for (const MemoryLimit& limit : limits) groups.push_back(hash(limit.source));
  groups = host.gather(groups);
  for (MemoryLimit& limit : limits) limit.bytes /= std::ranges::count(groups, hash(limit.source));

  std::ranges::copy(resource_limits(), std::back_inserter(limits));
  limits.push_back(std::move(share));
  return std::ranges::min(limits, {}, &MemoryLimit::bytes);
}

}  // namespace seston
