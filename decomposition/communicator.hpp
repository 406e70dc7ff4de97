// The ranks of a run, and the collective operations on them.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/exact_sum.hpp"

namespace seston {

/// Owns a communicator of its own, so its messages meet no one else's.
class Communicator {
 public:
  explicit Communicator(MPI_Comm parent);
  Communicator(const Communicator&) = delete;
  ~Communicator();

  /// The ranks that share this one's host.
  Communicator on_this_host() const;

  MPI_Comm communicator() const { return communicator_; }
  int rank() const { return rank_; }
  int count() const { return count_; }

  std::int64_t sum(std::int64_t value) const { return reduce(value, MPI_INT64_T, MPI_SUM); }
  std::int64_t min(std::int64_t value) const { return reduce(value, MPI_INT64_T, MPI_MIN); }
  std::int64_t max(std::int64_t value) const { return reduce(value, MPI_INT64_T, MPI_MAX); }
  double max(double value) const { return reduce(value, MPI_DOUBLE, MPI_MAX); }

  void sum_in_place(std::span<ExactSum> sums) const;
  void sum_in_place(std::span<std::uint64_t> sums) const;
  std::vector<double> sum(std::vector<ExactSum> sums) const;

  template <std::size_t Count>
  std::array<double, Count> sum(std::array<ExactSum, Count> sums) const {
    sum_in_place(sums);
    return values_of(sums);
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
    if (count_ == 1) return items;
    std::vector<int> targets(items.size());
    std::vector<int> counts(count_);
    for (std::size_t i = 0; i < items.size(); ++i) ++counts[targets[i] = destination(items[i])];
    std::vector<int> next(count_);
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
  struct Adopt {};
  Communicator(Adopt /*tag*/, MPI_Comm owned);

  template <class T>
  T reduce(T value, MPI_Datatype type, MPI_Op operation) const {
    if (count_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, operation, communicator_);
    return value;
  }

  void gather_bytes(const void* own, int count, std::size_t item_bytes,
                    const std::function<void*(std::size_t)>& reserve) const;
  void all_to_all(const void* outgoing, const std::vector<int>& counts, std::size_t item_bytes,
                  const std::function<void*(std::size_t)>& reserve) const;

  MPI_Comm communicator_;
  int rank_ = 0;
  int count_ = 0;
};

}  // namespace seston
