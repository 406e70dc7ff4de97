// The staggered momentum: the sum of (-1)^x j_x over the nodes, and likewise along y and z.
//
// Streaming and bounce-back only flip its sign, so it never decays. It is a spurious invariant of
// the lattice (Zanetti, Phys. Rev. A 40, 1539, 1989), and shows as a zigzag in the velocity.
#pragma once

#include <array>

#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/moments.hpp"

namespace seston {

SESTON_HD Double3 staggered_signs(const Lattice& lattice, const Int3& local) {
  const Int3 node = local + lattice.block.first;
  return {1.0 - 2 * (node.x % 2), 1.0 - 2 * (node.y % 2), 1.0 - 2 * (node.z % 2)};
}

/// A fluid just after a step.
template <class Real>
struct SteppedFluid {
  Conserved<Real>* nodes;
  const Conserved<Real>* before;
  Lattice lattice;
  const std::uint32_t* link_masks;

  /// Whether the last step changed the node. Fluid that walls seal off at rest must be left alone.
  SESTON_HD bool has_changed(Index index) const {
    return !is_solid(link_masks, index) && nodes[index].momentum != before[index].momentum;
  }
};

/// The staggered momentum, and the number and the signs of the nodes that have changed.
template <class Real>
struct StaggeredMomentum {
  enum Term { momentum = 0, changed = 3, signs, end = signs + 3 };
  static constexpr std::size_t term_count = end;
  SteppedFluid<Real> fluid;

  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const Int3 at = Region{{}, fluid.lattice.block.size}.node(n);
    const Index index = fluid.lattice.index(at);
    const Double3 sign = staggered_signs(fluid.lattice, at);
    const Double3 staggered = fluid.nodes[index].momentum.template as<double>() * sign;
    const double count = fluid.has_changed(index) ? 1 : 0;
    return {staggered.x,    staggered.y,    staggered.z,   count,
            count * sign.x, count * sign.y, count * sign.z};
  }
};

/// Subtracts staggered momentum, and conserves the total momentum.
template <class Real>
struct SubtractStaggered {
  SteppedFluid<Real> fluid;
  Double3 amplitude;
  Double3 mean_sign;  ///< Over the nodes that have changed.

  SESTON_HD void operator()(Index n) const {
    const Int3 at = Region{{}, fluid.lattice.block.size}.node(n);
    const Index index = fluid.lattice.index(at);
    const Double3 pattern = staggered_signs(fluid.lattice, at) - mean_sign;
    if (fluid.has_changed(index))
      fluid.nodes[index].momentum -= (amplitude * pattern).template as<Real>();
  }
};

/// A flow that starts abruptly excites staggered momentum where it meets a wall. The mean of two
/// steps has none.
template <class Real>
struct AverageMomentum {
  Conserved<Real>* nodes;
  const Conserved<Real>* next;
  Lattice lattice;

  SESTON_HD void operator()(Index n) const {
    const Index index = lattice.index(Region{{}, lattice.block.size}.node(n));
    nodes[index].momentum = (nodes[index].momentum + next[index].momentum) * Real(0.5);
  }
};

}  // namespace seston
