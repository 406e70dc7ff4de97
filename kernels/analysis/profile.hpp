// Sums over the fluid and the beads in each layer along an axis.
#pragma once

#include "kernels/analysis/fluid_temperature.hpp"
#include "kernels/analysis/peculiar_velocity.hpp"
#include "kernels/core/bins.hpp"

namespace seston {

struct FluidLayerTerms {
  enum Term { fluid_nodes, excess, twice_kinetic, momentum, count = momentum + 3 };
};

/// Each item is a line of nodes within a layer.
template <class Real>
struct FluidLayers : FluidLayerTerms {
  NodeTemperature<Real> fluid;  ///< Without its next step, the kinetic energy includes the flow's.
  Double3 half_force;
  int axis;
  Bins bins;

  SESTON_HD int line_axis() const { return axis == 1 ? 2 : 1; }

  SESTON_HD Region line_starts() const {
    Region starts{{}, fluid.lattice.block.size};
    starts.size[line_axis()] = 1;
    return starts;
  }

  SESTON_HD void operator()(Index line) const {
    const Lattice& lattice = fluid.lattice;
    std::array<ExactSum, count> sums{};
    Int3 at = line_starts().node(line);
    const Int3 next = line_axis() == 1 ? Int3{0, 1, 0} : Int3{0, 0, 1};
    const int layer = lattice.global(axis, at[axis]);
    for (int k = 0; k < lattice.block.size[line_axis()]; ++k, at += next) {
      if (is_solid(fluid.link_masks, lattice.index(at))) continue;
      const Conserved<Real> node = fluid.nodes[lattice.index(at)];
      const Double3 j = node.momentum.template as<double>() + half_force;
      const double twice_energy =
          fluid.next != nullptr ? 3 * fluid.at(at) : squared(j) / (1 + double{node.excess});
      add_each(sums, std::array<double, count>{1, node.excess, twice_energy, j.x, j.y, j.z});
    }
    bins.add(line, layer, sums);
  }
};

/// A row for each bin and type. The velocity is that of a whole step, at which a bead drifts. The
/// peculiar one is that just after friction, which has the right temperature.
struct BeadLayerTerms {
  enum Term { beads, peculiar_squared, peculiar, velocity = peculiar + 3, count = velocity + 3 };
};

template <class Real>
struct BeadLayers : BeadLayerTerms {
  PeculiarVelocity<Real> thermal;
  const ParticleState* beads_now;
  int axis;
  Index bin_count;
  Bins bins;

  SESTON_HD void operator()(Index i) const {
    const ParticleState bead = beads_now[i];
    const Double3 u = bead.velocity;
    const Motion& motion = thermal.fields.motion;
    const bool is_free =
        !motion.forces.particles.is_rigid(i) && motion.types[bead.type].inverse_mass > 0;
    // The drift under a constant force is subtracted with the bin's mean.
    const auto [first, second] = is_free ? thermal.of(i, false) : VelocityPair{};
    const Double3 v = (first + second) / 2;
    const double fraction = double(inside_box(bead.position)[axis]) / double{box_ticks};
    const Index bin = std::min(static_cast<Index>(fraction * bin_count), bin_count - 1);
    std::array<ExactSum, count> sums{};
    add_each(sums, std::array<double, count>{1, dot(first, second), v.x, v.y, v.z, u.x, u.y, u.z});
    bins.add(i, bin * motion.forces.field.type_count + bead.type, sums);
  }
};

}  // namespace seston
