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
  const TrapParams* params;  ///< For each type.
  PeriodicBox box;
  double time;

  SESTON_HD bool is_on() const { return params != nullptr; }

  /// The trap alone.
  SESTON_HD ForceAndEnergy trap(const FixedPosition& position, Index type) const {
    const TrapParams& own = params[type];
    const Double3 away = box.nearest(box.point(position) - own.centre - own.velocity * time);
    return {-own.stiffness * away, dot(own.stiffness * away, away) / 2};
  }

  SESTON_HD ForceAndEnergy on(const FixedPosition& position, Index type) const {
    ForceAndEnergy sum = trap(position, type);
    sum.force += params[type].amplitude * cosine_of_turns(params[type].frequency * time);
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
