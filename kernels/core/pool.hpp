// A bump allocator for the entries of an array, which all threads of a kernel share.
#pragma once

#include <algorithm>

#include "kernels/core/portable.hpp"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#endif

namespace seston {

/// On a GPU the threads of a warp allocate together, with one atomic addition. On a CPU each thread
/// reserves `lease` entries at a time, which avoids contention.
class Pool {
 public:
  /// Entries that a CPU thread reserves and does not fill stay empty, and count as used.
  Pool(std::uint64_t* used, Index lease) : used_(used), lease_(lease) {}

  void set_lease(Index places) { lease_ = places; }

  SESTON_HD std::uint64_t take(Index count) const {
#ifdef __CUDA_ARCH__
    const auto warp = cooperative_groups::coalesced_threads();
    const Index before = cooperative_groups::exclusive_scan(warp, count);
    const unsigned last = warp.size() - 1;
    const std::uint64_t first = warp.thread_rank() == last ? fetch_add(used_, before + count) : 0;
    return warp.shfl(first, last) + before;
#else
    if (count > left_) {
      left_ = std::max(count, lease_);
      next_ = fetch_add(used_, left_);
    }
    left_ -= count;
    next_ += count;
    return next_ - count;
#endif
  }

 private:
  std::uint64_t* used_;
  Index lease_;
  mutable Index left_ = 0;
  mutable std::uint64_t next_ = 0;
};

}  // namespace seston
