// Small collective operations that the file writers share.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>

#include "io/collective.hpp"

namespace seston {

inline int rank_in(MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

inline int size_of(MPI_Comm ranks) {
  int size = 0;
  MPI_Comm_size(ranks, &size);
  return size;
}

inline std::uint64_t reduce_over(MPI_Comm ranks, MPI_Op operation, std::uint64_t value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, ranks);
  return value;
}

/// The sum of `value` over all lower ranks.
inline std::uint64_t sum_before(MPI_Comm ranks, std::uint64_t value) {
  std::uint64_t sum = 0;
  MPI_Scan(&value, &sum, 1, MPI_UINT64_T, MPI_SUM, ranks);
  return sum - value;
}

/// Runs `work` on rank 0 alone. Every rank gets its result, which is a string or plain
/// data, or its error.
template <class Work, class Result = std::invoke_result_t<Work>>
Result on_first_rank(MPI_Comm ranks, const Work& work) {
  if constexpr (std::is_void_v<Result>) {
    collectively(ranks, [&] {
      if (rank_in(ranks) == 0) work();
    });
  } else if constexpr (std::is_same_v<Result, std::string>) {
    std::string text;
    const std::size_t size = on_first_rank(ranks, [&] { return (text = work()).size(); });
    text.resize(size);
    MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, ranks);
    return text;
  } else {
    static_assert(std::is_trivially_copyable_v<Result>);
    Result result{};
    on_first_rank(ranks, [&] { result = work(); });
    MPI_Bcast(&result, sizeof result, MPI_BYTE, 0, ranks);
    return result;
  }
}

}  // namespace seston
