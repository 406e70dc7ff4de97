// The force term of a bonded kind with more than two particles. Each of them computes its own
// force.
#pragma once

#include "kernels/forces/force_term.hpp"

namespace seston {

/// The forces on the particles of one group, in order along it, and its energy.
template <int Size>
struct GroupInteraction {
  std::array<Double3, Size> forces{};
  double energy = 0;
};

/// `Geometry` has the `kind`, and evaluate(params, positions relative to the second particle).
template <class Geometry>
struct GroupForces {
  static constexpr bool acts_on_shells = false;
  const AngularParams* params;  ///< For each type of the kind.

  SESTON_HD bool is_on() const { return params != nullptr; }

  SESTON_HD_RARE ForceAndEnergy on(const Motion& motion, Index i) const {
    ForceAndEnergy sum;
    for_each_group(motion.forces, i,
                   [&](int slot, const Positions&, const GroupInteraction<size>& group) {
                     sum.force += slot == 0 ? group.forces[0] : group.forces[1];
                     sum.energy += slot == 0 ? 0 : middle_share * group.energy;
                   });
    return sum;
  }

  SESTON_HD void add_virial(const Motion& motion, Index i, VirialSums& sums) const {
    Symmetric sum{};
    for_each_group(motion.forces, i,
                   [&](int slot, const Positions& r, const GroupInteraction<size>& group) {
                     for (int n = 0; slot != 0 && n < size; ++n)
                       add_to(sum, outer(r[n], group.forces[n] * middle_share));
                   });
    add_each(sums, sum);
  }

 private:
  static constexpr Index kind = Geometry::kind.index;
  static constexpr int size = Geometry::kind.size;
  /// The particles between the two ends share a group's energy and virial.
  static constexpr double middle_share = 1.0 / (size - 2);
  using Positions = std::array<Double3, size>;

  /// Calls visit(slot, positions, interaction) for each group of particle i, unless the group lies
  /// within one rigid body.
  template <class Visit>
  SESTON_HD void for_each_group(const Forces& forces, Index i, const Visit& visit) const {
    const ParticleArrays& particles = forces.particles;
    const auto separation = [&](Index to, Index from) {
      const CompactPosition* const positions = particles.compact_positions;
      return forces.space.separation(positions[to].at, positions[from].at).template as<double>();
    };
    const Span span = particles.bonds[i];
    for (Index k = span.first; k < span.first + span.count; ++k) {
      const BondWord* const words = particles.partner_indices + k;
      if (words[0].is_bond() || words[0].is_later() || words[1].kind() != kind) continue;
      const int slot = words[1].slot();
      const Index neighbour = words[0].other;
      Index last = slot == 0 ? neighbour : i;
      Positions r{separation(slot == 0 ? i : neighbour, last)};
      bool is_rigid = particles.share_a_body(i, neighbour);
      SESTON_UNROLL
      for (int n = 2; n < size; ++n) {
        const Index next = words[n - 1].other;
        r[n] = r[n - 1] + separation(next, last);
        is_rigid = is_rigid && particles.share_a_body(i, next);
        last = next;
      }
      if (!is_rigid) visit(slot, r, Geometry::evaluate(params[words[0].type()], r));
    }
  }
};

}  // namespace seston
