// The CPU as a device.
#include "kernels/core/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <new>
#include <numeric>

#include "kernels/core/threads.hpp"

namespace seston {

int cpu::thread_count() { return omp_get_max_threads(); }
void cpu::use_threads(int count) { omp_set_num_threads(count); }

void cpu::parallel_for(std::size_t count, Index least,
                       const std::function<void(Index, Index)>& work) {
  constexpr std::size_t runs_per_thread = 8;  // evens out runs of unequal cost
  const std::size_t threads = thread_count();
  const std::size_t runs = std::min(count / least, threads * runs_per_thread);
  if (threads == 1 || runs <= 1) return work(0, static_cast<Index>(count));
#pragma omp parallel for schedule(guided)
  for (std::size_t run = 0; run < runs; ++run)
    work(static_cast<Index>(count * run / runs), static_cast<Index>(count * (run + 1) / runs));
}

namespace {

class CpuEvent final : public Event {
 public:
  void record(Stream /*stream*/) override { time_ = std::chrono::steady_clock::now(); }
  void wait() override {}
  void make_stream_wait(Stream /*stream*/) override {}
  double seconds_since(const Event& earlier) const override {
    const auto start = dynamic_cast<const CpuEvent&>(earlier).time_;
    return std::chrono::duration<double>(time_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

class CpuDevice final : public Device {
 public:
  std::string name() const override {
    const int threads = cpu::thread_count();
    return fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
  }
  /// All of the machine's memory, whatever else uses it.
  std::size_t free_bytes() const override {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  }
  CUstream_st* cuda_stream() const override { return nullptr; }

  void* allocate(std::size_t bytes, Memory /*memory*/) override {
    void* data = operator new(bytes, page);
    madvise(data, bytes, MADV_HUGEPAGE);
    return data;
  }
  void release(void* data, Memory /*memory*/) noexcept override { operator delete(data, page); }

  void fill(void* data, std::uint8_t byte, std::size_t bytes) override {
    in_pieces(bytes, [&](std::size_t first, std::size_t size) {
      std::memset(static_cast<std::byte*>(data) + first, byte, size);
    });
  }
  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override {
    in_pieces(bytes, [&](std::size_t first, std::size_t size) {
      std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                  size);
    });
  }

  void inclusive_scan(Index* numbers, std::size_t count) override {
    std::inclusive_scan(numbers, numbers + count, numbers);
  }
  void argsort(const std::uint64_t* keys, Index* order, Index count, int /*bits*/) override {
    std::iota(order, order + count, 0);
    std::sort(order, order + count, [keys](Index a, Index b) { return keys[a] < keys[b]; });
  }

  std::unique_ptr<Event> make_event(bool /*timed*/) override {
    return std::make_unique<CpuEvent>();
  }
  void wait() override {}
  std::span<std::byte> partial_sums() override { return {}; }

 private:
  static constexpr std::align_val_t page{4096};

  static void in_pieces(std::size_t bytes,
                        const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t piece = 1 << 20;
    if (bytes == 0) return;
    cpu::parallel_for((bytes + piece - 1) / piece, 1, [&](Index first, Index end) {
      work(first * piece, std::min(end * piece, bytes) - first * piece);
    });
  }
};

}  // namespace

std::unique_ptr<Device> make_cpu_device() { return std::make_unique<CpuDevice>(); }

}  // namespace seston
