// Deals particles out to the ranks in id order, as files list them.
#pragma once

#include <algorithm>
#include <vector>

#include "decomposition/ranks.hpp"
#include "seston/state.hpp"

namespace seston {

/// Each rank gets an equal run of the rows, however sparse the ids.
class IdRows {
 public:
  /// Takes this rank's particles, in id order.
  IdRows(const Ranks& ranks, const std::vector<ParticleState>& particles);

  std::int64_t first_row() const { return first_row_; }

  int rank_of(ParticleId id) const {
    return static_cast<int>(std::ranges::lower_bound(last_ids_, id) - last_ids_.begin());
  }

  /// Sends each item to the rank that has its id's row. The items come and go in id order.
  template <class T>
  std::vector<T> deliver(std::vector<T> items, ParticleId T::*id) const {
    if (ranks_.count() == 1) return items;
    items = ranks_.deliver(std::move(items), [&](const T& item) { return rank_of(item.*id); });
    // Merges the senders' runs, two by two.
    const auto end_of_run = [&](auto first) {
      return std::ranges::is_sorted_until(first, items.end(), {}, id);
    };
    while (end_of_run(items.begin()) != items.end()) {
      for (auto first = items.begin(); first != items.end();) {
        const auto middle = end_of_run(first);
        first = std::ranges::inplace_merge(first, middle, end_of_run(middle), {}, id);
      }
    }
    return items;
  }

 private:
  const Ranks& ranks_;
  std::int64_t first_row_;
  std::vector<ParticleId> last_ids_;  ///< Of each rank but the last.
};

}  // namespace seston
