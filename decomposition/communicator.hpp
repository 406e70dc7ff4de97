// An MPI communicator and its collective operations.
#pragma once

#include <mpi.h>

#include <climits>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "decomposition/even_split.hpp"
#include "kernels/core/exact_sum.hpp"

namespace seston {

/// A cheap handle. Copies refer to the same communicator, and the last one frees it if Seston made
/// it.
class Communicator {
 public:
  /// Refers to the caller's communicator, which must outlive it.
  Communicator(MPI_Comm borrowed);  // NOLINT(google-explicit-constructor)
  static Communicator world() { return MPI_COMM_WORLD; }

  /// The same ranks, whose messages cannot be mistaken for those of this communicator.
  Communicator duplicate() const;
  /// The ranks that give the same `color`, in their present order.
  Communicator split(int color) const;
  /// The ranks that share this rank's host.
  Communicator on_this_host() const;

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  /// This rank's part of `total` items that are split evenly.
  template <class Count>
  ItemRange<Count> own_range(Count total) const {
    return even_split(total, size_, rank_);
  }

  template <class T>
  requires std::is_arithmetic_v<T> T sum(T value)
  const { return reduce(value, MPI_SUM); }
  template <class T>
  T min(T value) const {
    return reduce(value, MPI_MIN);
  }
  template <class T>
  T max(T value) const {
    return reduce(value, MPI_MAX);
  }

  /// The sum of `value` over all lower ranks.
  std::uint64_t sum_before(std::uint64_t value) const;

  template <class T>
  void reduce_in_place(std::span<T> values, MPI_Op operation) const {
    SESTON_ASSERT(values.size() <= INT_MAX);
    if (size_ > 1)
      MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), datatype<T>(),
                    operation, handle_);
  }

  void sum_in_place(std::span<ExactSum> sums) const;
  std::vector<double> sum(std::vector<ExactSum> sums) const;

  template <std::size_t Count>
  std::array<double, Count> sum(std::array<ExactSum, Count> sums) const {
    sum_in_place(sums);
    return values_of(sums);
  }

  /// Overwrites `values` with those of rank `root`.
  template <class T>
  void broadcast(std::span<T> values, int root = 0) const {
    static_assert(std::is_trivially_copyable_v<T>);
    broadcast_bytes(values.data(), values.size(), sizeof(T), root);
  }

  /// Runs `work`, which must not communicate, on every rank. If it throws InputError or RunError on
  /// any rank, every rank throws the error of the lowest rank that failed.
  void collectively(const std::function<void()>& work) const;

  /// Runs `work` on rank 0 alone. Every rank gets its error or its result, which is a string or
  /// plain data.
  template <class Work, class Result = std::invoke_result_t<Work>>
  Result on_first_rank(const Work& work) const {
    if constexpr (std::is_void_v<Result>) {
      collectively([&] {
        if (rank_ == 0) work();
      });
    } else if constexpr (std::is_same_v<Result, std::string>) {
      std::string text;
      const std::size_t length = on_first_rank([&] { return (text = work()).size(); });
      text.resize(length);
      broadcast(std::span(text));
      return text;
    } else {
      Result result{};
      on_first_rank([&] { result = work(); });
      broadcast(std::span(&result, 1));
      return result;
    }
  }

  /// All ranks' items, in their order, on every rank.
  template <class T>
  std::vector<T> gather(const std::vector<T>& own) const {
    std::vector<T> all;
    gather_bytes(own.data(), static_cast<int>(own.size()), sizeof(T), [&](std::size_t count) {
      all.resize(count);
      return static_cast<void*>(all.data());
    });
    return all;
  }

  /// Each rank's line, on every rank. A line is cut off at 255 characters.
  std::vector<std::string> gather(const std::string& line) const;

  /// Sends each item to the rank that `destination` names. Items arrive in order of their sender.
  template <class T, class Destination>
  std::vector<T> deliver(std::vector<T> items, const Destination& destination) const {
    if (size_ == 1) return items;
    std::vector<int> targets(items.size());
    std::vector<int> counts(size_);
    for (std::size_t i = 0; i < items.size(); ++i) {
      targets[i] = destination(items[i]);
      SESTON_ASSERT(0 <= targets[i] && targets[i] < size_);
      ++counts[targets[i]];
    }
    std::vector<int> next(size_);
    std::exclusive_scan(counts.begin(), counts.end(), next.begin(), 0);
    std::vector<T> outgoing(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) outgoing[next[targets[i]]++] = items[i];
    all_to_all(outgoing.data(), counts, sizeof(T), [&](std::size_t arriving) {
      items.resize(arriving);
      return static_cast<void*>(items.data());
    });
    return items;
  }

 private:
  static Communicator adopt(MPI_Comm made);

  template <class T>
  static MPI_Datatype datatype() {
    if constexpr (std::is_same_v<T, double>) {
      return MPI_DOUBLE;
    } else if constexpr (std::is_same_v<T, int>) {
      return MPI_INT;
    } else {
      static_assert(std::is_integral_v<T> && sizeof(T) == 8);
      return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
    }
  }

  template <class T>
  T reduce(T value, MPI_Op operation) const {
    reduce_in_place(std::span(&value, 1), operation);
    return value;
  }

  void broadcast_bytes(void* items, std::size_t count, std::size_t item_bytes, int root) const;
  void gather_bytes(const void* own, int count, std::size_t item_bytes,
                    const std::function<void*(std::size_t)>& reserve) const;
  void all_to_all(const void* outgoing, const std::vector<int>& counts, std::size_t item_bytes,
                  const std::function<void*(std::size_t)>& reserve) const;

  MPI_Comm handle_;
  std::shared_ptr<void> owner_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace seston
