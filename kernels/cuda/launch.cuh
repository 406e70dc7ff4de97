// The GPU's side of kernels/core/launch.hpp, with one thread per item.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/core/launch.hpp"
#include "kernels/cuda/enqueue.cuh"

namespace seston::cuda {

inline constexpr Index block_threads = 128;
inline constexpr int resident_blocks =
    8;  // these kernels wait on memory, so threads beat registers

template <class Kernel>
__global__ __launch_bounds__(block_threads, resident_blocks) void for_each_kernel(
    Index count, const __grid_constant__ Kernel kernel) {
  const Index i = blockIdx.x * block_threads + threadIdx.x;
  await_earlier_kernels();
  if (i < count) kernel(i);
}

template <class Kernel>
void for_each(Device& device, Index count, const Kernel& kernel) {
  const Index blocks = (count - 1) / block_threads + 1;
  enqueue<for_each_kernel<Kernel>>(device, blocks, block_threads, 0, count, kernel);
}

template <class Kernel>
__global__ __launch_bounds__(block_threads) void sum_each_kernel(
    Index count, const __grid_constant__ Kernel kernel, SumsOf<Kernel>* partial_sums) {
  SumsOf<Kernel> sums{};
  const std::size_t stride = gridDim.x * block_threads;
  for (std::size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += stride)
    add_each(sums, kernel(static_cast<Index>(i)));

  using Reduce = cub::BlockReduce<ExactSum, block_threads>;
  __shared__ typename Reduce::TempStorage workspace[Kernel::term_count];
#pragma unroll
  for (std::size_t k = 0; k < Kernel::term_count; ++k) {
    const ExactSum total = Reduce(workspace[k]).Reduce(sums[k], [](ExactSum a, const ExactSum& b) {
      a.add(b);
      return a;
    });
    if (threadIdx.x == 0) partial_sums[blockIdx.x][k] = total;
  }
}

template <class Kernel>
SumsOf<Kernel> sum_each(Device& device, Index count, const Kernel& kernel) {
  const std::span<std::byte> room = device.partial_sums();
  auto* const partial_sums = reinterpret_cast<SumsOf<Kernel>*>(room.data());
  const auto blocks = std::min<Index>(
      {(count - 1) / block_threads + 1, 1024, Index(room.size() / sizeof(SumsOf<Kernel>))});
  sum_each_kernel<<<blocks, block_threads, 0, device.cuda_stream()>>>(count, kernel, partial_sums);
  check(cudaGetLastError());
  device.wait();
  SumsOf<Kernel> sums{};
  for (Index block = 0; block < blocks; ++block) add_each(sums, partial_sums[block]);
  return sums;
}

}  // namespace seston::cuda

// These macros instantiate a kernel for the GPU. Use them in namespace seston::cuda.
#define SESTON_FOR_EACH(...) template void for_each(Device&, Index, const __VA_ARGS__&)
#define SESTON_SUM_EACH(...) \
  template SumsOf<__VA_ARGS__> sum_each(Device&, Index, const __VA_ARGS__&)
#define SESTON_BUCKET_KEYS(...)            \
  SESTON_FOR_EACH(CountKeys<__VA_ARGS__>); \
  SESTON_FOR_EACH(ScatterByKey<__VA_ARGS__>)
