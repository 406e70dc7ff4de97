// The forces of walls, angles, traps and thrust. They have kernels of their own, so that a step
// without them pays nothing.
#pragma once

#include "kernels/coupling/swimming.hpp"
#include "kernels/particles/angles.hpp"
#include "kernels/particles/drives.hpp"
#include "kernels/particles/repulsion.hpp"

namespace seston {

/// The rules of what a case does not have are null.
struct Fields {
  enum Energy { wall_energy, angle_energy, trap_energy, energy_count };

  Motion motion;
  Repulsion walls;
  Angles angles;
  Drives drives;
  const SwimRule* swimmers;

  struct Pushes {
    Double3 force;
    std::array<double, energy_count> energies;
  };

  /// All but the thrust.
  SESTON_HD Pushes on(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    Pushes sum{};
    const auto add = [&](Energy energy, const Push& push) {
      sum.force += push.force;
      sum.energies[energy] = push.energy;
    };
    if (walls.rules != nullptr && walls.view.is_near(particles.position[i]))
      add(wall_energy, walls.on(motion, i));
    if (angles.rules != nullptr) add(angle_energy, angles.on(motion.forces, i));
    if (drives.rules != nullptr)
      add(trap_energy, drives.on(particles.position[i], particles.sites[i].type));
    return sum;
  }

  SESTON_HD Double3 thrust(Index i) const {
    if (swimmers == nullptr) return {};
    const ParticleArrays& particles = motion.forces.particles;
    return particles.attitudes[i].vector.as<double>() * swimmers[particles.sites[i].type].thrust;
  }

  /// Calls take(force, what to multiply it by), if the particle's velocity changes.
  template <class Take>
  SESTON_HD void kick(Index i, const Take& take) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return;
    const Double3 force = on(i).force + thrust(i);
    if (force != Double3{})
      take(force, motion.kick * motion.types[particles.sites[i].type].inverse_mass);
  }
};

/// Gives their part of a step's kick, before the pairs' and the bonds'.
struct KickParticles {
  Fields fields;

  SESTON_HD void operator()(Index i) const {
    const Striped<Double3>& velocity = fields.motion.forces.particles.velocity;
    fields.kick(i, [&](const Double3& force, double factor) {
      velocity.set(i, fma(force, factor, velocity[i]));
    });
  }
};

/// The same for exported particles.
struct KickStates {
  Fields fields;
  const Index* places;  ///< Null for the order that they have.
  ParticleState* states;

  SESTON_HD void operator()(Index k) const {
    fields.kick(places != nullptr ? places[k] : k, [&](const Double3& force, double factor) {
      states[k].velocity = fma(force, factor, states[k].velocity);
    });
  }
};

/// The momentum of the kick that is still to come, and then the energies.
struct FieldTotals {
  static constexpr std::size_t term_count = 3 + Fields::energy_count;
  Fields fields;
  bool has_fluid;  ///< Which takes the opposite of the thrust.

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const Motion& motion = fields.motion;
    const auto [force, energies] = fields.on(i);
    const bool moves = motion.types[motion.forces.particles.sites[i].type].inverse_mass > 0;
    const Double3 kick = (has_fluid ? force : force + fields.thrust(i)) * (moves ? motion.kick : 0);
    return {kick.x, kick.y, kick.z, energies[0], energies[1], energies[2]};
  }
};

/// The virial of the angles, and of the swimmers' dipoles.
struct FieldVirial {
  static constexpr std::size_t term_count = 6;
  Fields fields;

  SESTON_HD Symmetric operator()(Index i) const {
    const ParticleArrays& particles = fields.motion.forces.particles;
    Symmetric sum = fields.angles.rules != nullptr ? fields.angles.virial(fields.motion.forces, i)
                                                   : Symmetric{};
    if (fields.swimmers == nullptr) return sum;
    const Double3 heading = particles.attitudes[i].vector.as<double>();
    add_to(sum, outer(heading * fields.swimmers[particles.sites[i].type].dipole_length,
                      fields.thrust(i)));
    return sum;
  }
};

}  // namespace seston
