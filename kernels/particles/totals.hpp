// Reads totals and states from the particles between two steps, in the engine's units.
#pragma once

#include <type_traits>

#include "kernels/core/exact_sum.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

struct ParticleTotals {
  enum Term { pair_energy, bond_energy, momentum, end = momentum + 3 };
  static constexpr std::size_t term_count = end;

  Motion motion;  ///< Its kick is the one that completes the velocities.

  SESTON_HD std::array<ExactSum, term_count> operator()(Index i) const {
    std::array<ExactSum, term_count> sums{};
    motion.forces.for_each_contact(
        i, [&]<class Params>(const Params& params, const Contact& contact, float) {
          constexpr Term term = std::is_same_v<Params, BondParams> ? bond_energy : pair_energy;
          sums[term].add(evaluate(params, double{contact.r2}).energy / 2);
        });
    const MovingParticle particle = motion.load(i);
    const TypeParams& type = motion.types[particle.type];
    const bool is_fixed = type.inverse_mass == 0;
    // Forces between particles cancel in the sum, except for those that act on fixed particles.
    // ExternalTotals counts the type's force on a rigid body's bead.
    const Double3 force = is_fixed                              ? -motion.forces.on(i)
                          : motion.forces.particles.is_rigid(i) ? Double3{}
                                                                : type.force;
    const Double3 whole_step = fma(particle.velocity, type.mass, force * motion.kick);
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) sums[momentum + a].add(whole_step[a]);
    return sums;
  }
};

struct ExportStates {
  Motion motion;       ///< Its kick is added to the velocities. A kick of 0 changes no bit.
  const Index* order;  ///< The index of each, or null for storage order.
  ParticleState* states;
  bool holds_velocities;  ///< Whether the step lies between two fluid steps.
  bool reports_held;      ///< Whether the held velocities replace the present ones.

  SESTON_HD void operator()(Index k) const {
    const Index i = order != nullptr ? order[k] : k;
    ParticleState state = motion.forces.particles.state(i);
    if (motion.kick != 0) state.velocity = motion.kicked(i).velocity;
    if (reports_held) state.velocity = state.held_velocity;
    if (!holds_velocities) state.held_velocity = {};
    states[k] = state;
  }
};

}  // namespace seston
