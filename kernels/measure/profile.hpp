// Sums over the fluid and the beads in each layer along an axis.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/moments.hpp"
#include "kernels/geometry/wall_word.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

/// Rows of exact sums that all threads add to. There are several copies, so that fewer collide.
struct Bins {
  ExactSum* sums;
  Index copies;
  Index size;  ///< The sums in one copy.

  template <std::size_t Count>
  SESTON_HD void add(Index thread, Index row, const std::array<ExactSum, Count>& terms) const {
    ExactSum* const first = sums + std::size_t{thread % copies} * size + row * Count;
    SESTON_UNROLL
    for (std::size_t k = 0; k < Count; ++k) terms[k].add_to_shared(first[k]);
  }
};

struct FluidLayerTerms {
  enum Term { fluid_nodes, excess, twice_kinetic, momentum, count = momentum + 3 };
};

/// Each item is a line of nodes within a layer.
template <class Real>
struct FluidLayers : FluidLayerTerms {
  const Conserved<Real>* nodes;
  Lattice lattice;
  Double3 half_force;
  int axis;
  Bins bins;
  const std::uint32_t* wall_words;

  SESTON_HD int line_axis() const { return axis == 1 ? 2 : 1; }

  SESTON_HD Region line_starts() const {
    Region starts{{}, lattice.block.size};
    starts.size[line_axis()] = 1;
    return starts;
  }

  SESTON_HD void operator()(Index line) const {
    std::array<ExactSum, count> sums{};
    Int3 at = line_starts().node(line);
    const Int3 next = line_axis() == 1 ? Int3{0, 1, 0} : Int3{0, 0, 1};
    const int layer = lattice.global(axis, at[axis]);
    for (int k = 0; k < lattice.block.size[line_axis()]; ++k, at += next) {
      if (is_solid(wall_words, lattice.place(at))) continue;
      const Conserved<Real> node = nodes[lattice.place(at)];
      const Double3 j = node.momentum.template as<double>() + half_force;
      const double twice_energy = squared(j) / (1 + double{node.excess});
      add_each(sums, std::array<double, count>{1, node.excess, twice_energy, j.x, j.y, j.z});
    }
    bins.add(line, layer, sums);
  }
};

/// A row for each bin and type. The velocity is that of a whole step, at which a bead drifts. The
/// stored one is that just after friction, which has the right temperature.
struct BeadLayers {
  enum Term { beads, stored_squared, stored, velocity = stored + 3, count = velocity + 3 };

  Motion motion;
  const ParticleState* beads_now;
  int axis;
  Index bin_count;
  Bins bins;

  SESTON_HD void operator()(Index i) const {
    const ParticleState bead = beads_now[i];
    const Double3 u = bead.velocity;
    const Double3 v = motion.load(i).velocity;
    const double fraction = double(inside_box(bead.position)[axis]) / double{box_ticks};
    const Index bin = std::min(static_cast<Index>(fraction * bin_count), bin_count - 1);
    std::array<ExactSum, count> sums{};
    add_each(sums, std::array<double, count>{1, squared(v), v.x, v.y, v.z, u.x, u.y, u.z});
    bins.add(i, bin * motion.forces.field.type_count + bead.type, sums);
  }
};

}  // namespace seston
