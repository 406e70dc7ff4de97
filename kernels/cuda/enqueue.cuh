// Programmatic dependent launch: a kernel may start up while the one before it still runs.
#pragma once

#include "kernels/core/device.hpp"
#include "kernels/cuda/check.cuh"

namespace seston::cuda {

/// Every kernel that enqueue() launches calls this before it touches global memory.
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// The result of `compute` for the current GPU. Each lambda has a cache of its own, which is filled
/// again when a simulation on another GPU takes its turn.
template <class Compute>
auto cached_for_gpu(const Compute& compute) {
  thread_local int cached_gpu = -1;
  thread_local decltype(compute()) value{};
  int gpu = 0;
  check(cudaGetDevice(&gpu));
  if (gpu != cached_gpu) value = compute();
  cached_gpu = gpu;
  return value;
}

template <auto Kernel, class... Arguments>
void enqueue(Device& device, dim3 blocks, unsigned threads, std::size_t shared_bytes,
             const Arguments&... arguments) {
  // Code that was compiled for an older architecture does not wait, so it must not start early.
  const bool can_wait = cached_for_gpu([] {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, Kernel));
    return attributes.ptxVersion >= 90;
  });
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{.gridDim = blocks,
                                  .blockDim = threads,
                                  .dynamicSmemBytes = shared_bytes,
                                  .stream = device.cuda_stream(),
                                  .attrs = &early,
                                  .numAttrs = can_wait ? 1U : 0U};
  check(cudaLaunchKernelEx(&launch, Kernel, arguments...));
}

/// Lets a kernel use more than 48 KiB of shared memory.
template <auto Kernel>
void allow_shared(int bytes) {
  check(cached_for_gpu([bytes] {
    return cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  }));
}

}  // namespace seston::cuda
