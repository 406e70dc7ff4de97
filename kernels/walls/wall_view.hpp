// The walls as particles on a device see them. src/geometry/wall_index.hpp holds the data.
#pragma once

#include "kernels/core/space.hpp"
#include "kernels/walls/pieces.hpp"

namespace seston {

/// The box is cut into bins, each with a list of the pieces within reach of it. A rank holds the
/// bins of its own part. What the queries return does not depend on the bins.
struct WallView {
  Double3 box;
  Vec3<bool> periodic;
  Int3 bins{};    ///< Across the box.
  Region held{};  ///< Begins inside the box, and may wrap around it.

  const std::uint32_t* near_bits = nullptr;  ///< One for each held bin: its list is not empty.
  const Index* starts = nullptr;             ///< Of each list, and the end of the last.
  const PieceCopy* copies = nullptr;
  const Piece* pieces = nullptr;

  /// False guarantees that no surface is within reach.
  SESTON_HD bool is_near(const FixedPosition& position) const {
    const Index bin = bin_of(wrap(position));
    return (near_bits[bin / 32] >> bin % 32 & 1) != 0;
  }

  /// Calls `visit(wall, vector)` for each wall within `range`, which is at most the reach. The
  /// vector leads from the wall's nearest point to the position, which must be outside all walls.
  template <class Visit>
  SESTON_HD void for_each_wall(const FixedPosition& position, float range,
                               const Visit& visit) const {
    const FixedPosition inside = wrap(position);
    list_at(inside).for_each_gap(point_at(inside), range, [&](Index wall, const Gap& found) {
      visit(wall, (found.outward * found.distance).as<float>());
    });
  }

  /// Whether a move of at most the reach, from outside all walls, would meet one.
  SESTON_HD bool crosses(const FixedPosition& position, const Float3& offset) const {
    const FixedPosition inside = wrap(position);
    return list_at(inside).is_met(point_at(inside), offset.as<double>());
  }

  /// The index, among the held bins, of a bin inside the box.
  SESTON_HD Index held_index(Int3 bin) const {
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      bin[a] -= held.first[a];
      if (bin[a] < 0) bin[a] = periodic[a] ? bin[a] + bins[a] : 0;
      if (bin[a] >= held.size[a]) bin[a] = held.size[a] - 1;
    }
    return (bin.z * held.size.y + bin.y) * held.size.x + bin.x;
  }

 private:
  SESTON_HD FixedPosition wrap(const FixedPosition& position) const {
    const FixedPosition inside = inside_box(position);
    return {periodic.x ? inside.x : position.x, periodic.y ? inside.y : position.y,
            periodic.z ? inside.z : position.z};
  }

  SESTON_HD Double3 point_at(const FixedPosition& inside) const {
    return inside.as<double>() * box * (1.0 / box_ticks);
  }

  SESTON_HD Index bin_of(const FixedPosition& inside) const {
    const auto along = [&](int a) { return int((inside[a] >> (box_bits - 32)) * bins[a] >> 32); };
    return held_index({along(0), along(1), along(2)});
  }

  SESTON_HD PieceList list_at(const FixedPosition& inside) const {
    const Index bin = bin_of(inside);
    return {pieces, copies + starts[bin], starts[bin + 1] - starts[bin], box};
  }
};

}  // namespace seston
