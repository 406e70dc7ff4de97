// Interpolates the fluid at a particle, in lattice units.
#pragma once

#include "kernels/core/lees_edwards.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/moments.hpp"
#include "kernels/fluid/stencil.hpp"
#include "kernels/particles/arrays.hpp"

namespace seston {

struct Sample {
  Float3 velocity;
  float inverse_mass;  ///< Of the fluid under the stencil: the sum of weight^2 / density.
  float hidden;        ///< The total weight of the masked nodes.
};

template <class Real>
struct FluidView {
  const Conserved<Real>* nodes;
  Lattice lattice;
  LatticeMap map;
  Float3 half_force;
  int width;  ///< Of the stencil.

  template <int Width>
  SESTON_HD Sample sample_with(const Int3& at, const StencilMask& mask = {}) const {
    const Footprint<Width> footprint = map.footprint<Width>(at);
    const Int3 first = footprint.first - lattice.block.first;
    SESTON_ASSERT(lattice.holds(lattice.fold(first)) &&
                  lattice.holds(lattice.fold(first + Int3{Width - 1, Width - 1, Width - 1})));
    Vec3<std::array<Index, Width>> offsets;
    SESTON_UNROLL
    for (int k = 0; k < Width; ++k) {
      offsets.x[k] = lattice.start + lattice.fold(0, first.x + k);
      offsets.y[k] = lattice.row * lattice.fold(1, first.y + k);
      offsets.z[k] = lattice.plane * lattice.fold(2, first.z + k);
    }

    Sample sum{};
    float shares = 0;
    SESTON_UNROLL
    for (int row = 0; row < Width * Width; ++row) {
      const int y = row % Width;
      const int z = row / Width;
      const float row_weight = footprint.weights.y[y] * footprint.weights.z[z];
      SESTON_UNROLL
      for (int x = 0; x < Width; ++x) {
        const float weight = footprint.weights.x[x] * row_weight;
        if ((mask.nodes & StencilMask::bit({x, y, z})) == 0) {
          sum.hidden += weight;
          continue;
        }
        const Conserved<Real> node = nodes[offsets.x[x] + offsets.y[y] + offsets.z[z]];
        const float share = weight * reciprocal(1 + float(node.excess));
        sum.velocity = fma(node.momentum.template as<float>(), share, sum.velocity);
        sum.inverse_mass = fma(share, weight, sum.inverse_mass);
        shares += share;
      }
    }
    sum.velocity = fma(half_force, shares, sum.velocity);
    if (mask.nodes != StencilMask::all)
      sum.velocity = fma(mask.wall_velocity, sum.hidden, sum.velocity);
    return sum;
  }

  SESTON_HD Sample sample(const Int3& at, const StencilMask& mask) const {
    return with_width(
        width, [&](auto constant) { return sample_with<decltype(constant)::value>(at, mask); });
  }

  /// sample() with Lees-Edwards boundaries, for a particle on `side`. Nodes on another side add
  /// their image's velocity.
  SESTON_HD Sample sample_in_shear(const Int3& at, const StencilMask& mask, const ShearStep& shear,
                                   int side) const {
    Sample sum = sample(at, mask);
    if (!shear.is_on) return sum;
    with_width(width, [&](auto constant) {
      const auto footprint = map.footprint<decltype(constant)::value>(at);
      SESTON_UNROLL
      for (int k = 0; k < decltype(constant)::value; ++k) {
        const int sides = lattice.side(footprint.first.y + k) - side;
        if (sides != 0)
          sum.velocity.x =
              fma(footprint.weights.y[k], float(sides * shear.velocity), sum.velocity.x);
      }
    });
    return sum;
  }
};

}  // namespace seston
