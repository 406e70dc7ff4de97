// Arrays in a device's memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/device.hpp"

namespace seston {

/// An array of `size()` values, in memory for `capacity()` values. Nothing is initialised.
///
/// The constructors and upload() set the size. reserve() only provides memory, for arrays whose
/// owner or whose kernels keep the count.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device, std::size_t size = 0, Memory memory = Memory::device)
      : device_(&device), memory_(memory), size_(size), capacity_(size) {
    if (size == 0) return;
    data_ = static_cast<T*>(device.allocate(size * sizeof(T), memory));
    if (memory == Memory::host) return;
    device.usage.bytes += size * sizeof(T);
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
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  Device& device() const { return *device_; }

  /// Provides memory for at least `count` values. If the array moves, only the first `kept`
  /// survive.
  void reserve(std::size_t count, std::size_t kept = 0) {
    if (count <= capacity_) return;
    SESTON_ASSERT(kept <= capacity_);
    const std::size_t wanted = capacity_ == 0 ? count : count + count / 16;
    if (kept == 0) *this = Buffer(*device_, 0, memory_);
    Buffer larger(*device_, wanted, memory_);
    device_->copy(larger.data_, data_, kept * sizeof(T), Stream::compute);
    larger.size_ = std::min(size_, kept);
    swap(larger);
  }

  void fill_bytes(std::uint8_t byte, std::size_t count) {
    SESTON_ASSERT(count <= capacity_);
    device_->fill(data_, byte, count * sizeof(T));
  }
  void set_to_zero() { device_->fill(data_, 0, size_ * sizeof(T)); }

  void upload(std::span<const T> values) {
    reserve(values.size());
    size_ = values.size();
    device_->copy(data_, values.data(), values.size_bytes(), Stream::compute);
    device_->wait();
  }

  void download(std::span<T> values, std::size_t first = 0) const {
    SESTON_ASSERT(first + values.size() <= capacity_);
    device_->copy(values.data(), data_ + first, values.size_bytes(), Stream::compute);
    device_->wait();
  }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    download(values);
    return values;
  }

  T download_one(std::size_t index = 0) const {
    T value{};
    download({&value, 1}, index);
    return value;
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  Device* device_;
  Memory memory_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace seston
