// The limits that Linux puts on a process's memory, below that of its host.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"

namespace seston {

struct MemoryLimit {
  std::size_t bytes;
  std::string source;  ///< For messages, such as "ulimit -v".
};

/// The limits of the process's cgroup and of those above it, in cgroups v1 and v2. Each has its
/// file as its source. `root` holds proc/ and sys/.
std::vector<MemoryLimit> cgroup_limits(const std::filesystem::path& root = "/");

/// The least of `share`, of what this process's rlimits leave, and of its part of each cgroup's
/// limit. Collective over the ranks of one host.
MemoryLimit limit_host_memory(MemoryLimit share, const Communicator& host);

}  // namespace seston
