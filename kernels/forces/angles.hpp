// The forces of angles. Each of the three corners works out its own.
#pragma once

#include "kernels/core/symmetric.hpp"
#include "kernels/forces/force_term.hpp"

namespace seston {

struct Angles {
  const AngularParams* rules;

  SESTON_HD_RARE ForceAndEnergy on(const Forces& forces, Index i) const {
    ForceAndEnergy push;
    for_each_corner(forces, i, [&](const Corner& corner) {
      push.force += corner.is_vertex ? -(corner.forces[0] + corner.forces[1]) : corner.forces[0];
      push.energy += corner.is_vertex ? corner.energy : 0;
    });
    return push;
  }

  SESTON_HD Symmetric virial(const Forces& forces, Index i) const {
    Symmetric sum{};
    for_each_corner(forces, i, [&](const Corner& corner) {
      for (int end = 0; corner.is_vertex && end < 2; ++end)
        add_to(sum, outer(corner.arms[end], corner.forces[end]));
    });
    return sum;
  }

 private:
  struct Corner {
    bool is_vertex;
    std::array<Double3, 2> arms;    ///< From the vertex. An end's own comes first.
    std::array<Double3, 2> forces;  ///< On the two ends.
    double energy;
  };

  template <class Visit>
  SESTON_HD void for_each_corner(const Forces& forces, Index i, const Visit& visit) const {
    const ParticleArrays& particles = forces.particles;
    const auto arm = [&](Index end, Index vertex) {
      return forces.space
          .separation(particles.compact_positions[end].at, particles.compact_positions[vertex].at)
          .template as<double>();
    };
    const Span links = particles.bonds[i];
    for (Index k = links.first; k < links.first + links.count; ++k) {
      const BondWord first = particles.partner_indices[k];
      if (first.is_bond()) continue;
      const BondWord later = particles.partner_indices[++k];
      const Index second = later.other;
      if (particles.share_a_body(i, first.other) && particles.share_a_body(i, second)) continue;
      Corner corner{later.slot() == 1};
      corner.arms = corner.is_vertex ? std::array{arm(first.other, i), arm(second, i)}
                                     : std::array{arm(i, first.other), arm(second, first.other)};
      const double lengths = sqrt(squared(corner.arms[0]) * squared(corner.arms[1]));
      if (lengths == 0) continue;  // beads on one spot have no angle
      const double cosine = dot(corner.arms[0], corner.arms[1]) / lengths;
      const double sine = sqrt(squared(cross(corner.arms[0], corner.arms[1]))) / lengths;
      const AngularInteraction bending =
          dispatch(rules[first.type()], [&](const auto& rule) { return rule(sine, cosine); });
      SESTON_UNROLL
      for (int end = 0; end < 2; ++end) {
        const Double3& own = corner.arms[end];
        corner.forces[end] =
            (own * (cosine / squared(own)) - corner.arms[1 - end] / lengths) * bending.slope;
      }
      corner.energy = bending.energy;
      visit(corner);
    }
  }
};

}  // namespace seston
