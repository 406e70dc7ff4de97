// Groups items by key: particles by cell, by tile of nodes, or by the neighbour that needs them.
#pragma once

#include "kernels/core/buffer.hpp"
#include "kernels/core/launch.hpp"

namespace seston {

/// Bucket b holds items[first[b]] up to items[first[b + 1]], in no particular order.
struct BucketsView {
  const Index* first;
  const Index* items;
};

// A `Keys` object calls visit(key) for each bucket that an item belongs in. Its `are_shared` says
// whether many items have the same key, so that warp-aggregated atomics are faster.

template <class Keys>
SESTON_HD Index count_key(Index* count, int step) {
  return Keys::are_shared ? aggregated_fetch_add(count, step) : fetch_add(count, step);
}

template <class Keys>
struct CountKeys {
  Keys keys;
  Index* counts;

  SESTON_HD void operator()(Index item) const {
    keys(item, [&](Index key) { count_key<Keys>(counts + key, 1); });
  }
};

/// Fills each bucket from its end, which leaves `ends` holding the buckets' beginnings.
template <class Keys>
struct ScatterByKey {
  Keys keys;
  Index* ends;
  Index* items;

  SESTON_HD void operator()(Index item) const {
    keys(item, [&](Index key) { items[count_key<Keys>(ends + key, -1) - 1] = item; });
  }
};

class Buckets {
 public:
  explicit Buckets(Device& device) : first_(device), items_(device) {}

  /// No item may have more than `max_keys` keys. Without that bound, this waits for the count.
  template <class Keys>
  void sort(Index item_count, Index bucket_count, const Keys& keys, Index max_keys = 0) {
    Device& device = first_.device();
    bucket_count_ = bucket_count;
    first_.reserve(bucket_count + 1);
    first_.fill_bytes(0, bucket_count + 1);
    for_each(device, item_count, CountKeys<Keys>{keys, first_.data()});
    device.inclusive_scan(first_.data(), bucket_count + 1);
    items_.reserve(max_keys > 0 ? std::size_t{item_count} * max_keys
                                : first_.download_one(bucket_count));
    for_each(device, item_count, ScatterByKey<Keys>{keys, first_.data(), items_.data()});
  }

  BucketsView view() const { return {first_.data(), items_.data()}; }

  /// Where each bucket begins, and last where the last one ends. Waits for the device.
  std::vector<Index> bounds() const {
    std::vector<Index> bounds(bucket_count_ + 1);
    first_.download(bounds);
    return bounds;
  }

 private:
  Index bucket_count_ = 0;
  Buffer<Index> first_;
  Buffer<Index> items_;
};

}  // namespace seston
