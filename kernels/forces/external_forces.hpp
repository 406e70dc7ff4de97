// The forces of walls, spheres, angles, traps and thrust. They have kernels of their own, so that a
// step without them pays nothing.
#pragma once

#include "kernels/coupling/swimming.hpp"
#include "kernels/forces/angles.hpp"
#include "kernels/forces/sphere_contacts.hpp"
#include "kernels/forces/traps.hpp"
#include "kernels/forces/wall_repulsion.hpp"

namespace seston {

/// The rules of what a case does not have are null.
struct ExternalForceTerms {
  enum Energy { wall_energy, angle_energy, trap_energy, contact_energy, energy_count };

  Motion motion;
  Repulsion walls;
  Angles angles;
  Traps drives;
  const SwimParams* swimmers;
  Spheres spheres;

  struct ForceAndEnergies {
    Double3 force;
    std::array<double, energy_count> energies;
    Double3 contact;  ///< The part of the force that is a sphere's.

    SESTON_HD void add(Energy energy, const ForceAndEnergy& push) {
      force += push.force;
      energies[energy] = push.energy;
      if (energy == contact_energy) contact = push.force;
    }
  };

  /// All but the thrust. Of these, the beads of a sphere feel only the walls.
  SESTON_HD ForceAndEnergies on(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const BodyParams* const shell = spheres.shell_of(particles, i);
    ForceAndEnergies sum{};
    if (walls.rules != nullptr && walls.view.is_near(particles.position[i]))
      sum.add(wall_energy, walls.on(motion, i, shell != nullptr ? shell->wall_inset : 0));
    if (shell != nullptr) return sum;
    if (angles.rules != nullptr) sum.add(angle_energy, angles.on(motion.forces, i));
    if (drives.rules != nullptr)
      sum.add(trap_energy, drives.on(particles.position[i], particles.compact_positions[i].type));
    if (spheres.particle_cutoff > 0) sum.add(contact_energy, spheres.on_particle(motion, i));
    return sum;
  }

  SESTON_HD ForceAndEnergy drive_on_sphere(Index b) const {
    const BodyParams& rule = spheres.rules[b];
    const ForceAndEnergy drive = drives.on(spheres.states[b].position, rule.type);
    return {drive.force * rule.drive_count, drive.energy * rule.drive_count};
  }

  /// What acts on the centre of a body that is a sphere: its trap, oscillation and other spheres.
  SESTON_HD ForceAndEnergies on_sphere(Index b) const {
    const BodyParams& rule = spheres.rules[b];
    ForceAndEnergies sum{};
    if (!rule.is_shell) return sum;
    if (drives.rules != nullptr) sum.add(trap_energy, drive_on_sphere(b));
    sum.add(contact_energy, spheres.on_sphere(motion, b));
    return sum;
  }

  /// A bead of a rigid molecule feels its type's force. A sphere's is part of the body's own.
  SESTON_HD Double3 molecule_force(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (!particles.is_rigid(i) || spheres.shell_of(particles, i) != nullptr) return {};
    return motion.types[particles.compact_positions[i].type].force;
  }

  SESTON_HD Double3 thrust(Index i) const {
    if (swimmers == nullptr) return {};
    const ParticleArrays& particles = motion.forces.particles;
    return particles.column<DirectorColumn>()[i].as<double>() *
           swimmers[particles.compact_positions[i].type].thrust;
  }

  /// Calls take(force, what to multiply it by), if the particle's velocity changes.
  template <class Take>
  SESTON_HD void kick(Index i, const Take& take) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return;
    const Double3 force = on(i).force + thrust(i);
    if (force != Double3{})
      take(force, motion.kick * motion.types[particles.compact_positions[i].type].inverse_mass);
  }
};

/// Gives their part of a step's kick, before the pairs' and the bonds'.
struct KickParticles {
  ExternalForceTerms fields;

  SESTON_HD void operator()(Index i) const {
    const Striped<Double3>& velocity = fields.motion.forces.particles.velocity;
    fields.kick(i, [&](const Double3& force, double factor) {
      velocity.set(i, fma(force, factor, velocity[i]));
    });
  }
};

/// The same for exported particles.
struct KickStates {
  ExternalForceTerms fields;
  const Index* places;  ///< Null for the order that they have.
  ParticleState* states;

  SESTON_HD void operator()(Index k) const {
    fields.kick(places != nullptr ? places[k] : k, [&](const Double3& force, double factor) {
      states[k].velocity = fma(force, factor, states[k].velocity);
    });
  }
};

/// Gives the spheres the opposite of their push on the free particles, without kicking those.
struct RecoilSpheres {
  ExternalForceTerms fields;

  SESTON_HD void operator()(Index i) const {
    if (!fields.motion.forces.particles.is_rigid(i)) fields.spheres.on_particle(fields.motion, i);
  }
};

/// Adds what ExternalForceTerms::on_sphere holds to the sums of the rank's share of the bodies.
/// Each sphere has `items_per_sphere` items, which share its contacts.
struct KickSpheres {
  ExternalForceTerms fields;
  Index items_per_sphere;

  SESTON_HD void operator()(Index item) const {
    const Spheres& spheres = fields.spheres;
    const Index b = spheres.share.first + item / items_per_sphere;
    if (!spheres.rules[b].is_shell) return;
    const auto add = [&](Index /*other*/, const Double3& /*way*/, const ForceAndEnergy& push) {
      spheres.add_impulse(b, push.force * fields.motion.kick);
    };
    const Stride stride{item % items_per_sphere, items_per_sphere};
    if (stride.first == 0 && fields.drives.rules != nullptr) add(b, {}, fields.drive_on_sphere(b));
    spheres.touch_sphere(fields.motion, b, add, stride);
  }
};

/// The momentum of the kick that is still to come, and then the energies. The items are the
/// particles, and then the rank's share of the bodies.
struct ExternalTotals {
  static constexpr std::size_t term_count = 3 + ExternalForceTerms::energy_count;
  ExternalForceTerms fields;
  Index particle_count;
  double thrust_kick;  ///< The time for which the thrust is still to act, beyond that on the fluid.

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const auto [force, energies, contact] =
        i < particle_count ? on_particle(i)
                           : fields.on_sphere(fields.spheres.share.first + (i - particle_count));
    const Double3 kick = (force - contact) * fields.motion.kick +  // a sphere gets the opposite
                         (i < particle_count ? fields.thrust(i) * thrust_kick : Double3{});
    return {kick.x, kick.y, kick.z, energies[0], energies[1], energies[2], energies[3]};
  }

 private:
  SESTON_HD ExternalForceTerms::ForceAndEnergies on_particle(Index i) const {
    const Motion& motion = fields.motion;
    ExternalForceTerms::ForceAndEnergies pushes = fields.on(i);
    pushes.force += fields.molecule_force(i);
    if (motion.types[motion.forces.particles.compact_positions[i].type].inverse_mass == 0)
      pushes.force = {};
    return pushes;
  }
};

/// The virial of the angles, the swimmers' dipoles and the spheres' contacts. The items are those
/// of ExternalTotals.
struct ExternalVirial {
  static constexpr std::size_t term_count = 6;
  ExternalForceTerms fields;
  Index particle_count;

  SESTON_HD std::array<ExactSum, term_count> operator()(Index i) const {
    const Motion& motion = fields.motion;
    const ParticleArrays& particles = motion.forces.particles;
    const Spheres& spheres = fields.spheres;
    std::array<ExactSum, term_count> sums{};
    const double part = i < particle_count ? 1 : 0.5;
    const auto add_contact = [&](Index /*sphere*/, const Double3& way, const ForceAndEnergy& push) {
      add_each(sums, outer(way, push.force * part));
    };
    if (i >= particle_count) {
      const Index b = spheres.share.first + (i - particle_count);
      if (spheres.rules[b].is_shell) spheres.touch_sphere(motion, b, add_contact);
      return sums;
    }
    if (spheres.shell_of(particles, i) == nullptr) spheres.touch_particle(motion, i, add_contact);
    if (fields.angles.rules != nullptr) add_each(sums, fields.angles.virial(motion.forces, i));
    if (fields.swimmers == nullptr) return sums;
    const Double3 heading = particles.column<DirectorColumn>()[i].as<double>();
    add_each(sums,
             outer(heading * fields.swimmers[particles.compact_positions[i].type].dipole_length,
                   fields.thrust(i)));
    return sums;
  }
};

}  // namespace seston
