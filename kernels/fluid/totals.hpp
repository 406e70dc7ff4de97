// The fluid's contribution to the observables, in lattice units.
#pragma once

#include <array>

#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/moments.hpp"

namespace seston {

template <class Real>
struct FluidTotals {
  enum Term { excess, twice_kinetic, momentum, velocity = momentum + 3, end = velocity + 3 };
  static constexpr std::size_t term_count = end;

  const Conserved<Real>* nodes;
  Lattice lattice;
  Double3 half_force;
  const std::uint32_t* link_masks;

  /// Momentum and kinetic energy are those of the stored state. The velocity includes half the body
  /// force.
  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const Index index = lattice.index(Region{{}, lattice.block.size}.node(n));
    if (is_solid(link_masks, index)) return {};
    const Conserved<Real> node = nodes[index];
    const double inverse_density = 1 / (1 + double{node.excess});
    const Double3 j = node.momentum.template as<double>();
    const Double3 u = (j + half_force) * inverse_density;
    return {node.excess, squared(j) * inverse_density, j.x, j.y, j.z, u.x, u.y, u.z};
  }
};

}  // namespace seston
