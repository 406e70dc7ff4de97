// Stands in for kernels/cuda/device.cu in a build without CUDA.
#include <stdexcept>

#include "kernels/core/device.hpp"

namespace seston {

GpuCount count_gpus() { return {0, "this program was built without CUDA"}; }

void prepare_gpu(int /*index*/) { throw std::logic_error(count_gpus().problem); }

std::unique_ptr<Device> make_gpu_device(int /*index*/) {
  throw std::logic_error(count_gpus().problem);
}

}  // namespace seston
