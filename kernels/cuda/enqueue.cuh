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

template <auto Kernel, class... Arguments>
void enqueue(Device& device, dim3 blocks, unsigned threads, std::size_t shared_bytes,
             const Arguments&... arguments) {
  // Code that was compiled for an older architecture does not wait, so it must not start early.
  static const bool can_wait = [] {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, Kernel));
    return attributes.ptxVersion >= 90;
  }();
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{blocks, threads,           shared_bytes, device.cuda_stream(),
                                  &early, can_wait ? 1U : 0U};
  check(cudaLaunchKernelEx(&launch, Kernel, arguments...));
}

/// Lets a kernel use more than 48 KiB of shared memory.
template <auto Kernel>
void allow_shared(int bytes) {
  static const cudaError_t status =
      cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  check(status);
}

}  // namespace seston::cuda
