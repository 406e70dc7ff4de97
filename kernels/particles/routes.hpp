// Numbers the routes on which a rank sends, and finds those that a particle takes.
#pragma once

#include "kernels/core/buckets.hpp"
#include "kernels/core/lees_edwards.hpp"
#include "kernels/particles/arrays.hpp"

namespace seston {

/// A route goes -1, 0 or 1 blocks along y and z, and to a slot along x. Slots 0, 1 and 2 mean -1, 0
/// and 1 blocks. Across a Lees-Edwards boundary, a slot is instead any column of blocks in the box,
/// or in its periodic image on either side.
struct RouteMap {
  int columns = 1;                      ///< It is more than 1 only in shear.
  const std::int64_t* edges = nullptr;  ///< Where each column begins. Null without shear.

  SESTON_HD constexpr int slots() const { return 3 * columns; }
  SESTON_HD constexpr int count() const { return 9 * slots(); }
  SESTON_HD constexpr int number(int slot, int y, int z) const {
    return slot + slots() * (y + 3 * z + 4);
  }

  SESTON_HD int slot_of(std::int64_t x) const {
    const int box = crossings({x, 0, 0}).x;
    int column = 0;
    while (column + 1 < columns && x - box * box_ticks >= edges[column + 1]) ++column;
    return std::min(std::max((box + 1) * columns + column, 0), slots() - 1);
  }
};

/// A block, from `low` up to but not including `high`. It is unbounded along an axis with one rank.
struct Bounds {
  FixedPosition low;
  FixedPosition high;

  /// Whether a step of -1, 0 or 1 blocks along y leaves the box.
  SESTON_HD bool leaves_box(int y) const {
    return y < 0 ? low.y == 0 : y > 0 && high.y == box_ticks;
  }
};

struct MigrantKeys {
  static constexpr bool are_shared = true;
  Striped<FixedPosition> position;
  Bounds block;
  RouteMap map;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const FixedPosition at = position[i];
    if (at.x == departed) return;
    Int3 way{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) way[a] = at[a] < block.low[a] ? -1 : at[a] >= block.high[a] ? 1 : 0;
    const bool slides = map.edges != nullptr && block.leaves_box(way.y);
    if (way != Int3{})
      visit(map.number(slides ? map.slot_of(inside_box(at).x) : way.x + 1, way.y, way.z));
  }
};

/// A particle within `width` of a face is a ghost on each route beyond it. A last bucket also lists
/// each such particle once.
struct GhostKeys {
  static constexpr bool are_shared = true;
  Striped<FixedPosition> position;
  Bounds block;
  FixedPosition width;
  RouteMap map;
  std::int64_t slide;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const FixedPosition at = position[i];
    Int3 from{};
    Int3 to{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      from[a] = at[a] < block.low[a] + width[a] ? -1 : 0;
      to[a] = at[a] >= block.high[a] - width[a] ? 1 : 0;
    }
    if (from == to) return;
    for (int y = from.y; y <= to.y; ++y) {
      const bool slides = map.edges != nullptr && block.leaves_box(y);
      const int first = slides ? map.slot_of(at.x - y * slide - width.x) : from.x + 1;
      const int last = slides ? map.slot_of(at.x - y * slide + width.x) : to.x + 1;
      for (int z = from.z; z <= to.z; ++z)
        for (int slot = first; slot <= last; ++slot)
          visit(slot == 1 && y == 0 && z == 0 ? map.count() : map.number(slot, y, z));
    }
  }
};

/// The ghosts that a rank sends, grouped by route.
struct GhostRoutes {
  BucketsView lists;
  const Int3* box_shifts;  ///< For each route, the periodic image that it leads to.
  Index count;

  /// The periodic shift of the k-th ghost.
  SESTON_HD Int3 box_shift(Index k) const {
    return box_shifts[last_where(count, [&](Index route) { return lists.first[route] <= k; })];
  }
};

}  // namespace seston
