// Where a rank's nodes lie in its arrays and in the whole box.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace seston {

/// Brings a coordinate that is less than one period outside back to 0 ... period - 1.
SESTON_HD int wrapped(int coordinate, int period) {
  SESTON_ASSERT(-period <= coordinate && coordinate < 2 * period);
  return coordinate < 0 ? coordinate + period
                        : (coordinate >= period ? coordinate - period : coordinate);
}

/// Local coordinates count from the block's first node. Along an axis with a halo they reach
/// beyond the block; along one without, the block spans the box and they wrap around.
struct Lattice {
  Int3 cells{};  ///< The size of the whole box.
  Region block;
  Int3 halo{};

  Index row = 0;  ///< `row` and `plane` are the strides along y and z.
  Index plane = 0;
  Index start = 0;  ///< The index of the block's first node.
  /// The Lees-Edwards offset of the halo beyond the y faces, in cells. It is less than one box.
  int slide = 0;

  /// Rows begin on whole sectors of GPU memory in every array.
  static constexpr int row_alignment = 8;

  Lattice() = default;
  Lattice(const Int3& box_cells, const Region& own, const Int3& depth)
      : cells(box_cells), block(own), halo(depth) {
    row = aligned(block.size.x + 2 * halo.x);
    plane = row * (block.size.y + 2 * halo.y);
    start = aligned(halo.x) + row * halo.y + plane * halo.z;
  }

  /// The number of nodes in each array, with halo and padding. It may overflow an Index.
  std::size_t stored_count() const {
    const std::size_t rows = std::size_t(block.size.y + 2 * halo.y) * (block.size.z + 2 * halo.z);
    return rows * row + aligned(halo.x);
  }

  SESTON_HD int fold(int axis, int local) const {
    return halo[axis] == 0 ? wrapped(local, cells[axis]) : local;
  }
  SESTON_HD Int3 fold(const Int3& local) const {
    return {fold(0, local.x), fold(1, local.y), fold(2, local.z)};
  }

  /// Whether a node, with folded coordinates, is in the block or its halo.
  SESTON_HD bool holds(const Int3& local) const {
    return Region{-halo, block.size + halo * 2}.contains(local);
  }

  /// The array index of a node. Its coordinates must have passed through fold().
  SESTON_HD Index index(const Int3& local) const {
    return start + local.x + row * local.y + plane * local.z;
  }

  SESTON_HD int global(int axis, int local) const {
    return wrapped(block.first[axis] + local, cells[axis]);
  }

  /// For a global y that is not wrapped: 1 above the box, -1 below it, and otherwise 0.
  SESTON_HD int side(int y) const { return y < 0 ? -1 : y >= cells.y ? 1 : 0; }

  /// The node's number in the whole box, with x running fastest.
  SESTON_HD std::uint64_t number(const Int3& local) const {
    return std::uint64_t(global(2, local.z)) * Index(cells.y) * Index(cells.x) +
           number_in_plane(local);
  }

  SESTON_HD std::uint64_t number_in_plane(const Int3& local) const {
    const int x = wrapped(global(0, local.x) - side(block.first.y + local.y) * slide, cells.x);
    return std::uint64_t(global(1, local.y)) * Index(cells.x) + Index(x);
  }

  /// Whether the sum of the node's coordinates in the whole box is odd.
  SESTON_HD bool is_odd(const Int3& local) const {
    return (number_in_plane(local) % Index(cells.x) + global(1, local.y) + global(2, local.z)) %
               2 ==
           1;
  }

 private:
  static Index aligned(int count) {
    return (count + row_alignment - 1) / row_alignment * row_alignment;
  }
};

}  // namespace seston
