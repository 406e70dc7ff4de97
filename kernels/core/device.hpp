// The CPU or GPU that holds a rank's data: its memory, streams and events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "kernels/core/portable.hpp"

struct CUstream_st;

namespace seston {

class Timeline;

inline constexpr bool has_cuda = SESTON_HAS_CUDA;

enum class Memory {
  device,
  host,  ///< Pinned, and kernels can write to it.
};

/// Work in one stream runs in order. Copies in the transfer stream overlap the kernels.
enum class Stream { compute, transfer };

/// A point in a stream's work, as a CUDA event is.
class Event {
 public:
  virtual ~Event() = default;
  virtual void record(Stream stream) = 0;
  virtual void wait() = 0;
  /// Makes the stream's later work wait for this event.
  virtual void make_stream_wait(Stream stream) = 0;
  /// Both events must have been made with `timed`, and must have completed.
  virtual double seconds_since(const Event& earlier) const = 0;
};

/// A GPU queues each call and returns; the CPU does it at once. kernels/core/launch.hpp runs
/// kernels.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual std::size_t free_bytes() const = 0;

  /// The compute stream, or null on the CPU.
  virtual CUstream_st* cuda_stream() const = 0;
  bool is_gpu() const { return cuda_stream() != nullptr; }

  virtual void* allocate(std::size_t bytes, Memory memory) = 0;
  virtual void release(void* data, Memory memory) noexcept = 0;
  virtual void fill(void* data, std::uint8_t byte, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;

  /// Replaces each number by the sum of itself and those before it.
  virtual void inclusive_scan(Index* numbers, std::size_t count) = 0;
  /// Writes to `order` the indices that would sort the keys in ascending order.
  virtual void argsort(const std::uint64_t* keys, Index* order, Index count, int key_bits) = 0;

  virtual std::unique_ptr<Event> make_event(bool timed) = 0;
  /// Waits for the compute stream.
  virtual void wait() = 0;

  /// Host memory through which sum_each() returns its partial sums.
  virtual std::span<std::byte> partial_sums() = 0;

  /// Device memory in buffers, now and at its highest.
  struct Usage {
    std::size_t bytes = 0;
    std::size_t peak_bytes = 0;
  };
  Usage usage;

  Timeline* timeline = nullptr;
};

std::unique_ptr<Device> make_cpu_device();

/// The number of GPUs that this process can use and, if it is zero, the reason.
struct GpuCount {
  int count = 0;
  std::string problem;
};
GpuCount count_gpus();
std::unique_ptr<Device> make_gpu_device(int index);

/// Makes a GPU's context current ahead of time. If that fails, make_gpu_device() says why.
void prepare_gpu(int index);

}  // namespace seston
