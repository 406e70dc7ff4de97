// The forces on anchored types: those that are fixed, or held in a trap.
//
// For a fixed particle, this is the total force on it. For a trap, it is the reaction to its pull.
#pragma once

#include "kernels/forces/external_forces.hpp"

namespace seston {

struct AnchorSums {
  ExactSum* sums;  ///< Three for each type.

  SESTON_HD void add(Index type, const Double3& impulse) const {
    if (impulse == Double3{}) return;
    for (int a = 0; a < 3; ++a) {
      ExactSum term;
      term.add(impulse[a]);
      term.add_to_shared(sums[3 * type + a]);
    }
  }
};

/// Adds the impulses of a step's kick. The items are the particles, and then the rank's share of
/// the bodies.
struct SumAnchorKicks {
  ExternalForceTerms fields;
  Index particle_count;
  AnchorSums loads;

  SESTON_HD void operator()(Index i) const {
    if (i >= particle_count) return add_sphere(fields.spheres.share.first + (i - particle_count));
    const Motion& motion = fields.motion;
    const ParticleArrays& particles = motion.forces.particles;
    const Index type = particles.compact_positions[i].type;
    if (motion.types[type].inverse_mass == 0) {
      loads.add(type, (motion.forces.on(i) + fields.on(i).force) * motion.kick);
    } else if (fields.spheres.shell_of(particles, i) == nullptr) {
      add_trap(particles.position[i], type, 1);
    }
  }

 private:
  SESTON_HD void add_sphere(Index b) const {
    const BodyParams& body = fields.spheres.params[b];
    if (body.is_shell) add_trap(fields.spheres.states[b].position, body.type, body.drive_count);
  }

  SESTON_HD void add_trap(const FixedPosition& position, Index type, double count) const {
    if (!fields.traps.is_on()) return;
    loads.add(type, fields.traps.trap(position, type).force * (-count * fields.motion.kick));
  }
};

/// Adds the impulses that the fluid gave to the fixed particles in the last friction iteration.
struct SumAnchorFriction {
  ParticleArrays particles;
  const TypeParams* types;
  AnchorSums loads;

  SESTON_HD void operator()(Index i) const {
    const Index type = particles.compact_positions[i].type;
    if (types[type].inverse_mass == 0) loads.add(type, -particles.impulse[i].amount.as<double>());
  }
};

}  // namespace seston
