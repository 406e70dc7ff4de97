// A balanced hierarchy of bounding boxes.
#pragma once

#include <functional>
#include <vector>

#include "kernels/walls/shapes.hpp"

namespace seston {

class BoundsTree {
 public:
  BoundsTree() = default;
  BoundsTree(Index count, const std::function<Block(Index)>& bounds_of_item);

  /// Calls `visit(item)` for every item whose bounds meet `query`, and perhaps for ones that miss
  /// it by a rounding error.
  template <class Visit>
  void for_each_in(const Block& query, const Visit& visit) const {
    if (!items_.empty()) search(rounded(query), 1, 0, items_.size(), visit);
  }

 private:
  static constexpr Index leaf_items = 4;

  struct Bounds {
    Float3 low, high;

    bool meets(const Bounds& other) const {
      return low.z <= other.high.z && high.z >= other.low.z && low.y <= other.high.y &&
             high.y >= other.low.y && low.x <= other.high.x && high.x >= other.low.x;
    }
  };
  struct Item {
    Bounds bounds;
    Index number;
  };

  /// Rounding keeps order, so bounds that meet still do so afterwards.
  static Bounds rounded(const Block& block) {
    return {block.low.as<float>(), block.high.as<float>()};
  }

  void build(std::size_t node, Index first, Index end);

  template <class Visit>
  void search(const Bounds& query, std::size_t node, Index first, Index end,
              const Visit& visit) const {
    if (!nodes_[node].meets(query)) return;
    if (end - first > leaf_items) {
      const Index half = first + (end - first) / 2;
      search(query, 2 * node, first, half, visit);
      search(query, 2 * node + 1, half, end, visit);
      return;
    }
    for (Index n = first; n < end; ++n) {
      if (items_[n].bounds.meets(query)) visit(items_[n].number);
    }
  }

  std::vector<Item> items_;
  std::vector<Bounds> nodes_;  ///< The halves of node n are nodes 2n and 2n + 1.
};

}  // namespace seston
