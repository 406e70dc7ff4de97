// Fixed-point positions, and exact differences between them.
//
// Between two rebuilds of the lists a position is not wrapped, so it may lie a little outside the
// box. A ghost's is shifted to lie beside the block that holds it.
#pragma once

#include "kernels/core/portable.hpp"
#include "seston/state.hpp"

namespace seston {

/// A position in 32 bits, modulo a window that divides the box. The difference of two such
/// positions wraps around to the minimum image. It is exact for particles less than half a window
/// apart.
struct alignas(16) CompactPosition {
  Vec3<std::uint32_t> at;
  Index type;
};

struct Space {
  Int3 compact_shift;   ///< The number of low bits that a compact position drops.
  Float3 compact_step;  ///< The resolution of a compact position, as a length.
  Double3 ticks_per_length;

  SESTON_HD CompactPosition site(const FixedPosition& position, Index type) const {
    const FixedPosition shifted{position.x >> compact_shift.x, position.y >> compact_shift.y,
                                position.z >> compact_shift.z};
    return {shifted.as<std::uint32_t>(), type};
  }

  SESTON_HD Float3 separation(const Vec3<std::uint32_t>& a, const Vec3<std::uint32_t>& b) const {
    return (a - b).as<std::int32_t>().as<float>() * compact_step;
  }

  SESTON_HD FixedPosition ticks(const Double3& distance) const {
    return (distance * ticks_per_length).as<std::int64_t>();
  }
};

/// The periodic image that a position lies in, counted in boxes along each axis.
SESTON_HD Int3 crossings(const FixedPosition& position) {
  return FixedPosition{position.x >> box_bits, position.y >> box_bits, position.z >> box_bits}
      .as<int>();
}

SESTON_HD FixedPosition inside_box(const FixedPosition& position) {
  return position - crossings(position).as<std::int64_t>() * box_ticks;
}

/// The shortest periodic image of a difference of positions.
SESTON_HD FixedPosition nearest_image(const FixedPosition& difference) {
  const FixedPosition half{box_ticks / 2, box_ticks / 2, box_ticks / 2};
  return inside_box(difference + half) - half;
}

/// The box, for floating-point positions that count from its origin.
struct PeriodicBox {
  Double3 size;
  Vec3<bool> periodic;

  SESTON_HD Double3 point(const FixedPosition& position) const {
    return inside_box(position).as<double>() * size * (1.0 / box_ticks);
  }

  /// The shortest periodic image of a difference of points.
  SESTON_HD Double3 nearest(Double3 way) const {
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a)
      way[a] -= periodic[a] ? std::floor(way[a] / size[a] + 0.5) * size[a] : 0;
    return way;
  }
};

}  // namespace seston
