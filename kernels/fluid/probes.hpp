// Samples the fluid's density and velocity at a few thousand random nodes, in lattice units.
#pragma once

#include "kernels/core/bins.hpp"
#include "kernels/core/random.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/moments.hpp"

namespace seston {

/// Each axis of the box is cut into slabs, and each slab has a row of sums.
struct ProbeTerms {
  enum Term { probes, excess, speed_squared, count };
  static constexpr int slabs = 8;
  static constexpr int rows = 3 * slabs;
};

template <class Real>
struct ProbeFluid {
  const Conserved<Real>* nodes;
  Lattice lattice;
  const std::uint32_t* link_masks;
  RandomStream random;
  Bins bins;
  Index* fastest;  ///< The bits of a float: the largest squared speed.

  SESTON_HD void operator()(Index probe) const {
    const Int3 at = (uniform_vector(random(probe)) * lattice.cells.as<double>()).template as<int>();
    if (!lattice.block.contains(at)) return;
    const Index index = lattice.index(at - lattice.block.first);
    if (is_solid(link_masks, index)) return;
    const Conserved<Real> node = nodes[index];
    const double speed2 = squared(node.momentum.template as<double>() / (1 + double{node.excess}));
    atomic_max(fastest, float(speed2));
    constexpr int slabs = ProbeTerms::slabs;
    std::array<ExactSum, ProbeTerms::count> sums{};
    add_each(sums, std::array<double, ProbeTerms::count>{1, node.excess, speed2});
    for (int a = 0; a < 3; ++a) bins.add(probe, a * slabs + at[a] * slabs / lattice.cells[a], sums);
  }
};

}  // namespace seston
