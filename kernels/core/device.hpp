// The processor that holds a rank's data: its memory, and the queues of work on it.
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

/// Work in one lane runs in order. The transfer lane's copies overlap the compute lane's kernels.
enum class Stream { compute, transfer };

/// A point in a lane's work.
class Event {
 public:
  virtual ~Event() = default;
  virtual void record(Stream stream) = 0;
  virtual void wait() = 0;
  /// Makes the lane's later work wait for this point.
  virtual void make_stream_wait(Stream stream) = 0;
  /// Both must have been made with `timed`, and passed.
  virtual double seconds_since(const Event& earlier) const = 0;
};

/// A GPU queues each call and returns; the CPU does it at once. kernels/core/launch.hpp runs
/// kernels.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual std::size_t free_bytes() const = 0;

  /// The CUDA stream of the compute lane, or null on the CPU.
  virtual CUstream_st* cuda_stream() const = 0;
  bool is_gpu() const { return cuda_stream() != nullptr; }

  virtual void* allocate(std::size_t bytes, Memory memory) = 0;
  virtual void release(void* data, Memory memory) noexcept = 0;
  virtual void fill(void* data, std::uint8_t byte, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;

  /// Replaces each number by the sum of itself and those before it.
  virtual void inclusive_scan(Index* numbers, std::size_t count) = 0;
  /// Lists in `order` the places of the keys, from that of the smallest up.
  virtual void argsort(const std::uint64_t* keys, Index* order, Index count, int key_bits) = 0;

  virtual std::unique_ptr<Event> make_event(bool timed) = 0;
  /// Waits for the compute lane.
  virtual void wait() = 0;

  /// Host memory in which the parts of a sum are handed back.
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

/// The GPUs that this process can use, and why if there are none.
struct GpuCount {
  int count = 0;
  std::string problem;
};
GpuCount count_gpus();
std::unique_ptr<Device> make_gpu_device(int index);

/// Makes a GPU's context current ahead of time. If that fails, make_gpu_device() says why.
void prepare_gpu(int index);

}  // namespace seston
