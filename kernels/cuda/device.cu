// An NVIDIA GPU as a device.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "kernels/core/buffer.hpp"
#include "kernels/core/device.hpp"
#include "kernels/cuda/check.cuh"

namespace seston {
namespace {

using cuda::check;

struct Streams {
  cudaStream_t compute = nullptr;
  cudaStream_t transfer = nullptr;

  cudaStream_t operator[](Stream stream) const {
    return stream == Stream::compute ? compute : transfer;
  }
};

class GpuEvent final : public Event {
 public:
  GpuEvent(const Streams& streams, bool timed) : streams_(streams) {
    check(cudaEventCreateWithFlags(&event_, timed ? cudaEventDefault : cudaEventDisableTiming));
  }
  GpuEvent(const GpuEvent&) = delete;
  ~GpuEvent() override { cudaEventDestroy(event_); }

  void record(Stream stream) override { check(cudaEventRecord(event_, streams_[stream])); }
  void wait() override { check(cudaEventSynchronize(event_)); }
  void make_stream_wait(Stream stream) override {
    check(cudaStreamWaitEvent(streams_[stream], event_));
  }
  double seconds_since(const Event& earlier) const override {
    float milliseconds = 0;
    const cudaEvent_t start = dynamic_cast<const GpuEvent&>(earlier).event_;
    check(cudaEventElapsedTime(&milliseconds, start, event_));
    return 1e-3 * milliseconds;
  }

 private:
  Streams streams_;
  cudaEvent_t event_ = nullptr;
};

__global__ void count_up(Index* numbers, Index count) {
  const Index i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = i;
}

class GpuDevice final : public Device {
 public:
  explicit GpuDevice(int index) : index_(index) {
    check(cudaSetDevice(index));
    check(cudaStreamCreateWithFlags(&streams_.compute, cudaStreamNonBlocking));
    check(cudaStreamCreateWithFlags(&streams_.transfer, cudaStreamNonBlocking));
    partial_sums_ = Buffer<std::byte>(*this, 1 << 18, Memory::host);
  }
  GpuDevice(const GpuDevice&) = delete;
  ~GpuDevice() override {
    cudaStreamDestroy(streams_.compute);
    cudaStreamDestroy(streams_.transfer);
  }

  std::string name() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index_));
    char bus[32];
    check(cudaDeviceGetPCIBusId(bus, sizeof(bus), index_));
    return "GPU " + std::to_string(index_) + " (" + properties.name + ", " + bus + ")";
  }
  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }
  CUstream_st* cuda_stream() const override { return streams_.compute; }

  void* allocate(std::size_t bytes, Memory memory) override {
    void* data = nullptr;
    check(memory == Memory::host ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes));
    return data;
  }
  void release(void* data, Memory memory) noexcept override {
    cudaDeviceSynchronize();
    memory == Memory::host ? cudaFreeHost(data) : cudaFree(data);
  }
  void fill(void* data, std::uint8_t byte, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemsetAsync(data, byte, bytes, streams_.compute));
  }
  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streams_[stream]));
  }

  void inclusive_scan(Index* numbers, std::size_t count) override {
    with_workspace(scan_workspace_, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(workspace, bytes, numbers, static_cast<Index>(count),
                                           streams_.compute);
    });
  }
  void argsort(const std::uint64_t* keys, Index* order, Index count, int key_bits) override {
    if (count == 0) return;
    const Buffer<Index> places(*this, count);
    const Buffer<std::uint64_t> sorted_keys(*this, count);
    Buffer<std::byte> sort_workspace(*this);
    count_up<<<(count + 255) / 256, 256, 0, streams_.compute>>>(places.data(), count);
    with_workspace(sort_workspace, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, sorted_keys.data(),
                                             places.data(), order, count, 0, key_bits,
                                             streams_.compute);
    });
  }

  std::unique_ptr<Event> make_event(bool timed) override {
    return std::make_unique<GpuEvent>(streams_, timed);
  }
  void wait() override { check(cudaStreamSynchronize(streams_.compute)); }
  std::span<std::byte> partial_sums() override {
    return {partial_sums_.data(), partial_sums_.size()};
  }

 private:
  /// A CUB call is made twice: to ask how much memory it needs, then with that memory.
  template <class Call>
  static void with_workspace(Buffer<std::byte>& workspace, const Call& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    workspace.reserve(bytes);
    check(call(workspace.data(), bytes));
  }

  int index_;
  Streams streams_;
  Buffer<std::byte> scan_workspace_{*this};
  Buffer<std::byte> partial_sums_{*this};
};

}  // namespace

GpuCount count_gpus() {
  GpuCount census;
  const cudaError_t status = cudaGetDeviceCount(&census.count);
  if (status == cudaSuccess) return census;
  if (status != cudaErrorInsufficientDriver) return {0, cudaGetErrorString(status)};
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {0, "no NVIDIA driver was found"};
  return {0, "the NVIDIA driver is for CUDA " + std::to_string(driver / 1000) +
                 ", but this program was built with CUDA " + std::to_string(CUDART_VERSION / 1000)};
}

void prepare_gpu(int index) { cudaSetDevice(index); }

std::unique_ptr<Device> make_gpu_device(int index) { return std::make_unique<GpuDevice>(index); }

}  // namespace seston
