// Runs a kernel, which is plain data with a call operator, on either kind of device.
//
// The GPU's copy of a kernel is compiled where kernels/cuda/ lists it.
#pragma once

#include <mutex>
#include <utility>

#include "kernels/core/device.hpp"
#include "kernels/core/exact_sum.hpp"
#include "kernels/core/threads.hpp"

namespace seston {

namespace cuda {
template <class Kernel>
void for_each(Device& device, Index count, const Kernel& kernel);
template <class Kernel>
SumsOf<Kernel> sum_each(Device& device, Index count, const Kernel& kernel);
}  // namespace cuda

namespace cpu {
template <class Kernel>
SESTON_CPU_VERSIONS void for_range(Index first, Index end, Kernel kernel) {
  if constexpr (requires { kernel.begin_run(first, end); }) kernel.begin_run(first, end);
  for (Index i = first; i < end; ++i) kernel(i);
}

template <class Kernel>
SESTON_CPU_VERSIONS void sum_range(Index first, Index end, const Kernel kernel,
                                   SumsOf<Kernel>& result) {
  SumsOf<Kernel> sums{};
  for (Index i = first; i < end; ++i) add_each(sums, kernel(i));
  result = sums;
}
}  // namespace cpu

/// Calls kernel(i) for each i below `count`, in any order and in parallel. The CPU copies the
/// kernel for each range of items, and first calls its begin_run(first, end), if it has one.
template <class Kernel>
void for_each(Device& device, std::size_t count, const Kernel& kernel) {
  SESTON_ASSERT(std::in_range<Index>(count));
  if (count == 0) return;
  if constexpr (has_cuda) {
    if (device.is_gpu()) return cuda::for_each(device, static_cast<Index>(count), kernel);
  }
  cpu::parallel_for(count, cpu::min_items_per_thread,
                    [&](Index first, Index end) { cpu::for_range(first, end, kernel); });
}

/// Sums the arrays that kernel(i) returns, and waits for the result.
template <class Kernel>
SumsOf<Kernel> sum_each(Device& device, std::size_t count, const Kernel& kernel) {
  SESTON_ASSERT(std::in_range<Index>(count));
  SumsOf<Kernel> sums{};
  if (count == 0) return sums;
  if constexpr (has_cuda) {
    if (device.is_gpu()) return cuda::sum_each(device, static_cast<Index>(count), kernel);
  }
  std::mutex turn;
  cpu::parallel_for(count, cpu::min_items_per_thread, [&](Index first, Index end) {
    SumsOf<Kernel> part{};
    cpu::sum_range(first, end, kernel, part);
    const std::lock_guard lock(turn);
    add_each(sums, part);
  });
  return sums;
}

}  // namespace seston
