// The box in the engine's units, and the rule by which a shape repeats with it.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/walls/shapes.hpp"

namespace seston {

/// A point this near to a surface is on it, and so belongs to the solid.
inline constexpr double touching = 1e-4;

/// A step shorter than that, in no special direction. Adding it to a node's position is exact.
inline constexpr Double3 nudge{211 * 0x1p-24, 367 * 0x1p-24, 541 * 0x1p-24};

constexpr Double3 all_axes(double value) { return {value, value, value}; }

constexpr Double3 unit_vector(int axis) {
  Double3 vector{};
  vector[axis] = 1;
  return vector;
}

inline Block around(const Double3& center, const Double3& half) {
  return {center - half, center + half};
}

inline Block enclosing(Block block, const Double3& point) {
  for (int a = 0; a < 3; ++a) {
    block.low[a] = std::min(block.low[a], point[a]);
    block.high[a] = std::max(block.high[a], point[a]);
  }
  return block;
}

inline Block bounds_of(const Triangle& triangle) {
  return enclosing(enclosing({triangle.a, triangle.a}, triangle.b), triangle.c);
}

inline Double3 middle(const Block& block) { return (block.low + block.high) / 2; }

/// Calls `visit(node)` for each node of a region, with x running fastest.
void for_each_node(const Region& region, const auto& visit) {
  const Int3 end = region.end();
  for (int z = region.first.z; z < end.z; ++z) {
    for (int y = region.first.y; y < end.y; ++y) {
      for (int x = region.first.x; x < end.x; ++x) visit(Int3{x, y, z});
    }
  }
}

inline Double3 position_of(const Int3& node) { return node.as<double>() + all_axes(0.5); }

struct UnitCell {
  Double3 box;
  Vec3<bool> periodic;
  Double3 case_origin;  ///< In the case's units, as is `unit_length`.
  double unit_length;

  Double3 from_case(const Double3& point) const { return (point - case_origin) / unit_length; }
  Double3 to_case(const Double3& point) const { return case_origin + point * unit_length; }

  /// The vector to subtract from a point to wrap it into the box along the periodic axes.
  Double3 whole_boxes(const Double3& point) const {
    Double3 whole{};
    for (int a = 0; a < 3; ++a) whole[a] = periodic[a] ? std::floor(point[a] / box[a]) * box[a] : 0;
    return whole;
  }

  /// By how much a shape may miss a face, or the box's length, and still be meant to meet it.
  double slack(int axis) const { return std::max(1e-5 * box[axis], touching); }

  /// Whether a shape from `low` to `high` meets its own periodic image.
  bool is_spanned(int axis, double low, double high) const {
    return periodic[axis] && high - low >= box[axis] - slack(axis);
  }

  /// The start of the one period of a shape that is kept. A shape that is longer than the box is
  /// cut at the faces. Any other wraps around whole.
  double start(int axis, double low, double high) const {
    return periodic[axis] && high - low <= box[axis] + slack(axis) ? low : 0;
  }
};

}  // namespace seston
