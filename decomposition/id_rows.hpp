// Redistributes particles so that each rank holds a contiguous range of ids, as files list them.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <type_traits>
#include <vector>

#include "decomposition/communicator.hpp"
#include "seston/state.hpp"

namespace seston {

/// Each rank gets about the same number of particles, however sparse the ids are.
class IdRows {
 public:
  /// Takes this rank's particles, in id order.
  IdRows(const Communicator& ranks, const std::vector<ParticleState>& particles);

  std::int64_t first_row() const { return first_row_; }

  int rank_of(ParticleId id) const {
    return static_cast<int>(std::ranges::lower_bound(last_ids_, id) - last_ids_.begin());
  }

  /// Sends each item to the rank that has its id's row. The items come and go in id order.
  template <class T>
  std::vector<T> deliver(std::vector<T> items, ParticleId T::*id) const {
    if (ranks_.size() == 1) return items;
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

  BondedGroups deliver(BondedGroups groups) const {
    for (auto& members : groups) members = deliver(std::move(members), &GroupMember::particle);
    return groups;
  }

  /// For each item, `value_of(its id)` as the rank that has the id's row computes it. Collective.
  template <class T, class Id, class Value, class Result = std::invoke_result_t<Value, ParticleId>>
  std::vector<Result> look_up(const std::vector<T>& items, Id id, const Value& value_of) const {
    struct Query {
      ParticleId id;
      int rank;
      Result result{};
    };
    std::vector<Query> queries;
    queries.reserve(items.size());
    for (const T& item : items) queries.push_back({std::invoke(id, item), ranks_.rank()});
    queries =
        ranks_.deliver(std::move(queries), [&](const Query& query) { return rank_of(query.id); });
    for (Query& query : queries) query.result = value_of(query.id);
    queries = ranks_.deliver(std::move(queries), [](const Query& query) { return query.rank; });

    // The answers come back grouped by the rank that gave them, and otherwise in order.
    std::vector<std::size_t> next(ranks_.size() + 1);
    for (const T& item : items) ++next[rank_of(std::invoke(id, item)) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<Result> results;
    results.reserve(items.size());
    for (const T& item : items)
      results.push_back(queries[next[rank_of(std::invoke(id, item))]++].result);
    return results;
  }

 private:
  const Communicator& ranks_;
  std::int64_t first_row_;
  std::vector<ParticleId> last_ids_;  ///< Of each rank but the last.
};

/// Sends each particle, with its bonded groups, to the rank that has its row. Collective.
IdRows distribute_by_id(LocalSnapshot& share, const Communicator& ranks);

/// The index of an id in `beads`, which must contain it and be sorted by id.
std::size_t index_of_id(const std::vector<ParticleState>& beads, ParticleId id);

}  // namespace seston
