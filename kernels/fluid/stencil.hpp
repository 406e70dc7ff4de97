// The weights with which a particle interpolates the fluid's velocity and spreads its impulse.
//
// 2 points: linear. 3 points: Roma, Peskin and Berger, J. Comput. Phys. 153, 509 (1999).
// 4 points: Peskin, Acta Numerica 11, 479 (2002).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "kernels/core/portable.hpp"
#include "seston/state.hpp"

namespace seston {

/// The weights along one axis. `f` runs from 0 to 1 as the particle crosses the span in which it
/// has the same nodes.
template <int Width>
SESTON_HD std::array<float, Width> stencil_weights(float f) {
  if constexpr (Width == 2) {
    return {1 - f, f};
  } else if constexpr (Width == 3) {
    const float d = f - 0.5F;
    const float middle = (1 + sqrt(fma(-3 * d, d, 1.0F))) * (1.0F / 3);
    return {0.5F * (1 - middle - d), middle, 0.5F * (1 - middle + d)};
  } else {
    const float s = sqrt(fma(4 * f, 1 - f, 1.0F));
    return {(3 - 2 * f - s) / 8, (3 - 2 * f + s) / 8, (1 + 2 * f + s) / 8, (1 + 2 * f - s) / 8};
  }
}

/// Calls `work` with the width as a compile-time constant.
template <class Work>
SESTON_HD auto with_width(int width, const Work& work) {
  SESTON_ASSERT(2 <= width && width <= 4);
  if (width == 2) return work(std::integral_constant<int, 2>{});
  if (width == 3) return work(std::integral_constant<int, 3>{});
  return work(std::integral_constant<int, 4>{});
}

template <int Width>
struct Footprint {
  Int3 first;  ///< The first node, in the whole box and not wrapped.
  Vec3<std::array<float, Width>> weights;
};

/// Positions in cells, as 32-bit fixed-point numbers. Node n lies at n + 1/2.
struct LatticeMap {
  static constexpr int max_cells = 1 << 16;

  Int3 cells{};
  int fraction_bits = 0;

  LatticeMap() = default;
  /// There is room for positions somewhat outside the box.
  explicit LatticeMap(const Int3& box_cells)
      : cells(box_cells),
        fraction_bits(31 - std::bit_width(Index(std::max({cells.x, cells.y, cells.z}) + 64))) {}

  /// Shifts a position by whole cells. The arithmetic wraps around on overflow.
  SESTON_HD Int3 moved(const Int3& at, const Int3& by_cells) const {
    return (at.as<Index>() + by_cells.as<Index>() * (Index{1} << fraction_bits)).as<int>();
  }

  SESTON_HD Int3 locate(const FixedPosition& position) const {
    Int3 at{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a)
      at[a] = static_cast<int>((position[a] >> (box_bits - 32)) * cells[a] >> (32 - fraction_bits));
    return at;
  }

  /// locate(), shifted along x by a Lees-Edwards offset.
  SESTON_HD Int3 locate(const FixedPosition& position, int by_cells) const {
    return moved(locate(position), {by_cells, 0, 0});
  }

  /// A fixed-point number whose integer part is the stencil's first node, and whose fraction is the
  /// argument of stencil_weights().
  SESTON_HD int from_first_node(int at, int width) const {
    return at - ((width - 1) << (fraction_bits - 1));
  }

  SESTON_HD float fraction(int at) const {
    return float(at & ((1 << fraction_bits) - 1)) * bit_cast<float>((127 - fraction_bits) << 23);
  }

  template <int Width>
  SESTON_HD Footprint<Width> footprint(const Int3& at) const {
    Footprint<Width> result;
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int shifted = from_first_node(at[a], Width);
      result.first[a] = shifted >> fraction_bits;
      result.weights[a] = stencil_weights<Width>(fraction(shifted));
    }
    return result;
  }
};

}  // namespace seston
