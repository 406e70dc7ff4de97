// The split of the box into blocks, one for each rank. Nothing here communicates.
#pragma once

#include <array>
#include <optional>

#include "kernels/particles/routes.hpp"
#include "seston/state.hpp"

namespace seston {

/// Blocks are whole cells, and differ by at most one along an axis. Ranks count with x fastest.
class RankGrid {
 public:
  /// Without a fluid, the box is split as if it had this many cells per axis.
  static constexpr int notional_cells = 1 << 20;

  RankGrid(const Int3& cells, const Int3& shape, const std::array<bool, 3>& self_exchange = {},
           const Vec3<bool>& periodic = {true, true, true}, bool is_sheared = false);

  const Int3& cells() const { return cells_; }
  const Int3& shape() const { return shape_; }

  /// Whether data cross this axis's faces in messages. Otherwise a block wraps around in place.
  bool is_exchanged(int axis) const { return exchanged_[axis]; }
  bool has_exchanges() const { return exchanged_[0] || exchanged_[1] || exchanged_[2]; }
  bool is_route(const Int3& way) const;

  bool is_sheared() const { return is_sheared_; }

  /// Whether a rank's messages to itself go through MPI. Benchmarks use that to time the exchanges.
  bool sends_to_self() const { return sends_to_self_; }

  Int3 coordinates(int rank) const { return Region{{}, shape_}.node(rank); }
  std::int64_t first_tick(int axis, int coordinate) const;
  Region block(int rank) const;
  Int3 smallest_block() const;
  Int3 largest_block() const { return block(0).size; }

  /// The block's bounds in fixed point. A face through which no particle can migrate is moved far
  /// beyond the box.
  Bounds bounds(int rank) const;

  /// The rank whose block holds a position inside the box.
  int owner(const FixedPosition& position) const;

  int neighbour(int rank, const Int3& way) const;

  /// What must be added to a position that is sent this way, in box edges.
  Int3 box_shift(int rank, const Int3& way) const;

 private:
  int rank_at(const Int3& at) const { return at.x + shape_.x * (at.y + shape_.y * at.z); }
  int first_cell(int axis, int coordinate) const;

  Int3 cells_;
  Int3 shape_;
  Vec3<bool> periodic_;
  bool is_sheared_;
  bool sends_to_self_;
  std::array<bool, 3> exchanged_{};
};

/// The grid of ranks with the least surface to exchange, with at most `most` ranks per axis.
std::optional<Int3> best_shape(int rank_count, const Double3& box, const Int3& most,
                               bool is_sheared = false);

}  // namespace seston
