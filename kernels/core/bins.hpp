// Exact sums in bins, which all threads of a kernel add to.
#pragma once

#include "kernels/core/exact_sum.hpp"

namespace seston {

/// A histogram with a row of sums for each bin. Threads use several copies, to lessen contention.
struct Bins {
  ExactSum* sums;
  Index copies;
  Index size;  ///< The sums in one copy.

  template <std::size_t Count>
  SESTON_HD void add(Index thread, Index row, const std::array<ExactSum, Count>& terms) const {
    SESTON_ASSERT((row + 1) * Count <= size);
    ExactSum* const first = sums + std::size_t{thread % copies} * size + row * Count;
    SESTON_UNROLL
    for (std::size_t k = 0; k < Count; ++k) terms[k].add_to_shared(first[k]);
  }
};

}  // namespace seston
