// The cells that particles are sorted by, and searched in.
#pragma once

#include <algorithm>

#include "kernels/particles/arrays.hpp"

namespace seston {

/// Covers a block and its ghosts. Along an axis without ghosts it covers the box, and wraps around
/// unless the axis is closed.
struct CellGrid {
  FixedPosition low{};
  Double3 cells_per_tick{};
  Int3 counts;
  Vec3<bool> wraps{};

  SESTON_HD Index size() const { return static_cast<Index>(product(counts)); }

  /// The result may lie outside the grid, for a ghost that only a long bond needs.
  SESTON_HD Int3 cell(const FixedPosition& position) const {
    const Double3 scaled = (position - low).as<double>() * cells_per_tick;
    Int3 found{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      found[a] = scaled[a] < 0 ? -1 : static_cast<int>(scaled[a]);
      if (wraps[a]) found[a] = std::min(found[a], counts[a] - 1);
    }
    return found;
  }

  SESTON_HD bool holds(const Int3& cell) const {
    return Index(cell.x) < Index(counts.x) && Index(cell.y) < Index(counts.y) &&
           Index(cell.z) < Index(counts.z);
  }

  SESTON_HD Index number(const Int3& cell) const {
    return cell.x + counts.x * (cell.y + Index(counts.y) * cell.z);
  }

  /// Calls visit(first, end) for runs of cell numbers that hold the cell and each of its
  /// neighbours once.
  template <class Visit>
  SESTON_HD void for_each_run_around(const Int3& cell, const Visit& visit) const {
    const int x_first = std::max(cell.x - 1, 0);
    const int x_end = std::min(cell.x + 2, counts.x);
    const int x_across = cell.x == 0              ? neighbour(0, -1)
                         : cell.x + 1 == counts.x ? neighbour(0, counts.x)
                                                  : -1;
    for (int row = 0; row < 9; ++row) {
      const int y = neighbour(1, cell.y + row % 3 - 1);
      const int z = neighbour(2, cell.z + row / 3 - 1);
      if (y < 0 || z < 0) continue;
      const Index start = number({0, y, z});
      for (int part = 0; part < (x_across < 0 ? 1 : 2); ++part)
        visit(start + (part == 0 ? x_first : x_across), start + (part == 0 ? x_end : x_across + 1));
    }
  }

 private:
  /// Wraps a coordinate up to one cell outside the grid. Returns -1 if that gives no further cell.
  SESTON_HD int neighbour(int axis, int coordinate) const {
    if (coordinate >= 0 && coordinate < counts[axis]) return coordinate;
    if (!wraps[axis] || counts[axis] < 3) return -1;
    return coordinate < 0 ? counts[axis] - 1 : 0;
  }
};

struct OwnCellKeys {
  static constexpr bool are_shared = false;

  Striped<FixedPosition> position;
  CellGrid grid;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const FixedPosition at = position[i];
    if (at.x != departed) visit(grid.number(grid.cell(inside_box(at))));
  }
};

struct GhostCellKeys {
  static constexpr bool are_shared = false;

  Striped<FixedPosition> position;
  CellGrid grid;
  Index first_ghost;

  template <class Visit>
  SESTON_HD void operator()(Index ghost, const Visit& visit) const {
    const Int3 cell = grid.cell(position[first_ghost + ghost]);
    if (grid.holds(cell)) visit(grid.number(cell));
  }
};

}  // namespace seston
