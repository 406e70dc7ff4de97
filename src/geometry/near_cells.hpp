// Finds the cells of a grid that are near a wall, without looking at the others one by one.
#pragma once

#include <functional>
#include <vector>

#include "src/geometry/solids.hpp"

namespace seston {

/// Cell n of the grid has its middle at (n + 1/2) * spacing.
struct NearSearch {
  Double3 spacing;
  double radius;  ///< A surface is near if it is this close to a cell's middle,
  Double3 half;   ///< and this close along each axis.
  std::function<bool(const Int3& cell)> is_wanted;
  std::function<void(const Int3& cell, const PieceList& near)> visit;
};

/// Visits the wanted cells that are near a surface, and perhaps some that are inside a solid.
void for_each_near_cell(const Solids& solids, const Region& cells, const NearSearch& search);

/// Cuts a region into bars along x, as work items for threads. They are listed with y fastest.
std::vector<Region> bars_of(const Region& cells);

}  // namespace seston
