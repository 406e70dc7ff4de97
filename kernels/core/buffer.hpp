// Arrays in a device's memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/device.hpp"

namespace seston {

/// Uninitialised room for `capacity()` values.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device, std::size_t capacity = 0, Memory memory = Memory::device)
      : device_(&device), memory_(memory), capacity_(capacity) {
    if (capacity == 0) return;
    data_ = static_cast<T*>(device.allocate(capacity * sizeof(T), memory));
    if (memory == Memory::host) return;
    device.usage.bytes += capacity * sizeof(T);
    device.usage.peak_bytes = std::max(device.usage.peak_bytes, device.usage.bytes);
  }

  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) {
    upload(values);
  }

  Buffer(Buffer&& other) noexcept : device_(other.device_), memory_(other.memory_) { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }

  ~Buffer() {
    if (data_ == nullptr) return;
    device_->release(data_, memory_);
    if (memory_ == Memory::device) device_->usage.bytes -= capacity_ * sizeof(T);
  }

  T* data() const { return data_; }
  std::size_t capacity() const { return capacity_; }
  Device& device() const { return *device_; }

  /// Makes room for `count` values, with some to spare if it had to grow, and keeps the first
  /// `kept`.
  void reserve(std::size_t count, std::size_t kept = 0) {
    if (count <= capacity_) return;
    const std::size_t wanted = capacity_ == 0 ? count : count + count / 16;
    if (kept == 0) *this = Buffer(*device_, 0, memory_);
    Buffer larger(*device_, wanted, memory_);
    device_->copy(larger.data_, data_, kept * sizeof(T), Stream::compute);
    swap(larger);
  }

  void fill_bytes(std::uint8_t byte, std::size_t count) {
    device_->fill(data_, byte, count * sizeof(T));
  }

  void upload(std::span<const T> values) {
    reserve(values.size());
    device_->copy(data_, values.data(), values.size_bytes(), Stream::compute);
    device_->wait();
  }

  void download(std::span<T> values, std::size_t first = 0) const {
    device_->copy(values.data(), data_ + first, values.size_bytes(), Stream::compute);
    device_->wait();
  }

  std::vector<T> download() const {
    std::vector<T> values(capacity_);
    download(values);
    return values;
  }

  T download_one(std::size_t place = 0) const {
    T value{};
    download({&value, 1}, place);
    return value;
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
  }

  Device* device_;
  Memory memory_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace seston
