// Threads and instruction sets of the CPU back end.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/core/portable.hpp"

// A loop is compiled once for each instruction set, and the loader picks one. All give equal bits.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__)
#define SESTON_CPU_VERSIONS [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#define SESTON_WIDE_CPU_VERSIONS \
  [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#define SESTON_INDEPENDENT _Pragma("GCC ivdep")
#else
#define SESTON_CPU_VERSIONS
#define SESTON_WIDE_CPU_VERSIONS
#define SESTON_INDEPENDENT
#endif

namespace seston::cpu {

/// Fewer particles or nodes than this do not justify another thread.
inline constexpr Index min_items_per_thread = 512;

int thread_count();
void use_threads(int count);

/// Splits `count` items into ranges of at least `least`, and calls work(first, end) in parallel.
void parallel_for(std::size_t count, Index least, const std::function<void(Index, Index)>& work);

}  // namespace seston::cpu
