#include "src/geometry/bounds_tree.hpp"

#include <algorithm>
#include <bit>

#include "src/geometry/unit_cell.hpp"

namespace seston {

BoundsTree::BoundsTree(Index count, const std::function<Block(Index)>& bounds_of_item)
    : items_(count), nodes_(2 * std::bit_ceil(std::size_t{count} / leaf_items + 1)) {
  for (Index n = 0; n < count; ++n) items_[n] = {rounded(bounds_of_item(n)), n};
  if (count > 0) build(1, 0, count);
}

void BoundsTree::build(std::size_t node, Index first, Index end) {
  Block all{all_axes(infinity), all_axes(-infinity)};
  Block middles = all;
  for (Index n = first; n < end; ++n) {
    const Block bounds{items_[n].bounds.low.as<double>(), items_[n].bounds.high.as<double>()};
    all = enclosing(enclosing(all, bounds.low), bounds.high);
    middles = enclosing(middles, middle(bounds));
  }
  nodes_[node] = rounded(all);
  if (end - first <= leaf_items) return;

  const Double3 spread = middles.high - middles.low;
  const int axis = spread.x > std::max(spread.y, spread.z) ? 0 : spread.y > spread.z ? 1 : 2;
  const Index half = first + (end - first) / 2;
  std::ranges::nth_element(
      items_.begin() + first, items_.begin() + half, items_.begin() + end, {},
      [axis](const Item& item) { return item.bounds.low[axis] + item.bounds.high[axis]; });
  build(2 * node, first, half);
  build(2 * node + 1, half, end);
}

}  // namespace seston
