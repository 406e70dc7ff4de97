// The force term of harmonic traps, which may move, and of oscillating forces.
#pragma once

#include "kernels/forces/force_term.hpp"

namespace seston {

struct TrapParams {
  Double3 stiffness;
  Double3 centre;  ///< At time 0, from the box's origin.
  Double3 velocity;
  Double3 amplitude;  ///< Of the oscillating force.
  double frequency;
};

struct Traps {
  static constexpr bool acts_on_shells = false;
  const TrapParams* rules;  ///< For each type.
  PeriodicBox box;
  double time;

  SESTON_HD bool is_on() const { return rules != nullptr; }

  /// The trap alone.
  SESTON_HD ForceAndEnergy trap(const FixedPosition& position, Index type) const {
    const TrapParams& rule = rules[type];
    const Double3 away = box.nearest(box.point(position) - rule.centre - rule.velocity * time);
    return {-rule.stiffness * away, dot(rule.stiffness * away, away) / 2};
  }

  SESTON_HD ForceAndEnergy on(const FixedPosition& position, Index type) const {
    ForceAndEnergy sum = trap(position, type);
    sum.force += rules[type].amplitude * cosine_of_turns(rules[type].frequency * time);
    return sum;
  }

  SESTON_HD ForceAndEnergy on(const Motion& motion, Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    return on(particles.position[i], particles.compact_positions[i].type);
  }

  /// The virial leaves out external forces.
  SESTON_HD void add_virial(const Motion&, Index, VirialSums&) const {}
};

}  // namespace seston
