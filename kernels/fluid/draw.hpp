// The fluid's initial state: a sample of thermal equilibrium, in lattice units.
#pragma once

#include <array>

#include "kernels/core/random.hpp"
#include "kernels/fluid/format.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"

namespace seston {

struct FluidDraw {
  Lattice lattice;
  std::uint64_t seed;
  double kT;
  const std::uint32_t* link_masks;

  SESTON_HD Int3 node(Index n) const { return Region{{}, lattice.block.size}.node(n); }

  /// A mode's fluctuation, given its norm. Modes 0 to 3 are the conserved ones.
  SESTON_HD double fluctuation(Index n, int mode, double norm) const {
    if (kT == 0 || is_solid(link_masks, lattice.index(node(n)))) return 0;
    const RandomStream random(seed, Purpose::fluid_start, mode);
    return gaussian(random(lattice.number(node(n)))) * sqrt(norm * kT / sound_speed_squared);
  }

  /// Returns the drawn density and momentum. Their means over the box are subtracted afterwards.
  static constexpr std::size_t term_count = 4;
  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const double excess = fluctuation(n, 0, 1);
    const double norm = (1 + excess) * sound_speed_squared;
    return {excess, fluctuation(n, 1, norm), fluctuation(n, 2, norm), fluctuation(n, 3, norm)};
  }
};

/// The mean flow, at uniform density.
template <class Format>
struct StoreFlow {
  NodeArrays<Format> nodes;
  Lattice lattice;
  Double3 momentum;  ///< In the middle of the box.
  double shear_rate;
  double shear_stress;  ///< The xy stress mode of the initial shear flow.

  SESTON_HD void operator()(Index n) const {
    using Real = typename Format::Real;
    const Int3 at = Region{{}, lattice.block.size}.node(n);
    const double height = lattice.global(1, at.y) - (lattice.cells.y - 1) / 2.0;
    Moments<Real> node{{0, (momentum + Double3{shear_rate * height, 0, 0}).as<Real>()}, {}, {}};
    node.stress[xy] = Real(shear_stress);
    nodes.store(lattice.index(at), node, nodes.has_kinetic());
  }
};

template <class Format>
struct AddDraw {
  FluidDraw draw;
  NodeArrays<Format> nodes;
  /// The sample's mean per node, which is subtracted. So is its mean momentum.
  double mean_excess;
  Double3 mean_momentum;

  SESTON_HD void operator()(Index n) const {
    using Real = typename Format::Real;
    const Index index = draw.lattice.index(draw.node(n));
    const auto drawn = draw(n);
    Moments<Real> node = nodes.unpack(nodes.fetch(index));
    const double excess = drawn[0] - mean_excess;
    const Double3 j = Double3{drawn[1], drawn[2], drawn[3]} - mean_momentum +
                      node.conserved.momentum.template as<double>() * (1 + excess);
    node.conserved = {Real(excess), j.as<Real>()};
    SESTON_UNROLL
    for (int mode = 0; mode < stress_mode_count; ++mode)
      node.stress[mode] = Real(node.stress[mode] / Format::scale +
                               draw.fluctuation(n, 4 + mode, stress_norm(mode)));
    for (int mode = 0; nodes.has_kinetic() && mode < kinetic_mode_count; ++mode)
      node.kinetic[mode] =
          Real(draw.fluctuation(n, 4 + stress_mode_count + mode, kinetic_norm(mode)));
    nodes.store(index, node, nodes.has_kinetic());
  }
};

}  // namespace seston
