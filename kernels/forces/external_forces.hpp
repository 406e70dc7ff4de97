// The list of force terms, and the kernels that apply and sum them. A case without any launches
// none of these kernels.
#pragma once

#include "kernels/forces/angles.hpp"
#include "kernels/forces/dihedrals.hpp"
#include "kernels/forces/sphere_contacts.hpp"
#include "kernels/forces/thrust.hpp"
#include "kernels/forces/traps.hpp"
#include "kernels/forces/wall_repulsion.hpp"

namespace seston {

struct ExternalForceTerms {
  enum Energy {
    wall_energy,
    angle_energy,
    dihedral_energy,
    trap_energy,
    contact_energy,
    energy_count
  };

  Motion motion;
  WallRepulsion walls;
  GroupForces<Angle> angles;
  GroupForces<Dihedral> dihedrals;
  Traps traps;
  Spheres spheres;
  Thrust swimmers;  ///< It has no energy and a kick of its own length, so it is summed apart.

  /// Calls visit(term, its energy) for each term that the case has. Forces are added in this order.
  template <class Visit>
  SESTON_HD void for_each_term(const Visit& visit) const {
    if (walls.is_on()) visit(walls, wall_energy);
    if (angles.is_on()) visit(angles, angle_energy);
    if (dihedrals.is_on()) visit(dihedrals, dihedral_energy);
    if (traps.is_on()) visit(traps, trap_energy);
    if (spheres.is_on()) visit(spheres, contact_energy);
  }

  SESTON_HD bool acts_on_particles() const {
    bool acts = swimmers.params != nullptr;
    for_each_term([&](const auto& /*term*/, Energy /*energy*/) { acts = true; });
    return acts;
  }

  struct ForceAndEnergies {
    Double3 force;
    std::array<double, energy_count> energies;
    Double3 contact;  ///< The part of the force that comes from spheres.

    SESTON_HD void add(Energy energy, const ForceAndEnergy& term) {
      force += term.force;
      energies[energy] = term.energy;
      if (energy == contact_energy) contact = term.force;
    }
  };

  /// The sum of all terms but the thrust.
  SESTON_HD ForceAndEnergies on(Index i) const {
    const bool is_shell = spheres.shell_of(motion.forces.particles, i) != nullptr;
    ForceAndEnergies sum{};
    for_each_term([&](const auto& term, Energy energy) {
      if (term.acts_on_shells || !is_shell) sum.add(energy, term.on(motion, i));
    });
    return sum;
  }

  SESTON_HD ForceAndEnergy trap_on_sphere(Index b) const {
    const BodyParams& body = spheres.params[b];
    const ForceAndEnergy trap = traps.on(spheres.states[b].position, body.type);
    return {trap.force * body.drive_count, trap.energy * body.drive_count};
  }

  /// What acts on the centre of a body that is a sphere: its trap, oscillation and other spheres.
  SESTON_HD ForceAndEnergies on_sphere(Index b) const {
    const BodyParams& body = spheres.params[b];
    ForceAndEnergies sum{};
    if (!body.is_shell) return sum;
    if (traps.is_on()) sum.add(trap_energy, trap_on_sphere(b));
    sum.add(contact_energy, spheres.on_sphere(motion, b));
    return sum;
  }

  /// The type's constant force on a bead of a rigid molecule. That of a sphere acts on its centre.
  SESTON_HD Double3 molecule_force(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (!particles.is_rigid(i) || spheres.shell_of(particles, i) != nullptr) return {};
    return motion.types[particles.compact_positions[i].type].force;
  }

  SESTON_HD Double3 thrust(Index i) const { return swimmers.on(motion, i); }

  /// Calls take(force, kick time / mass), if the particle's velocity changes.
  template <class Take>
  SESTON_HD void kick(Index i, const Take& take) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return;
    const Double3 force = on(i).force + thrust(i);
    if (force != Double3{})
      take(force, motion.kick * motion.types[particles.compact_positions[i].type].inverse_mass);
  }
};

/// Applies the force terms' part of a step's kick. The fused kernel adds that of pairs and bonds.
struct KickParticles {
  ExternalForceTerms fields;

  SESTON_HD void operator()(Index i) const {
    const Striped<Double3>& velocity = fields.motion.forces.particles.velocity;
    fields.kick(i, [&](const Double3& force, double factor) {
      velocity.set(i, fma(force, factor, velocity[i]));
    });
  }
};

/// Applies that kick to exported particles.
struct KickStates {
  ExternalForceTerms fields;
  const Index* places;  ///< The index of each. Null if they are in storage order.
  ParticleState* states;

  SESTON_HD void operator()(Index k) const {
    fields.kick(places != nullptr ? places[k] : k, [&](const Double3& force, double factor) {
      states[k].velocity = fma(force, factor, states[k].velocity);
    });
  }
};

/// Gives the spheres the reaction to their force on the free particles, which it does not kick.
struct RecoilSpheres {
  ExternalForceTerms fields;

  SESTON_HD void operator()(Index i) const {
    if (!fields.motion.forces.particles.is_rigid(i)) fields.spheres.on(fields.motion, i);
  }
};

/// Adds the impulse of ExternalForceTerms::on_sphere to the sums of the rank's share of the bodies.
/// Each sphere has `items_per_sphere` items, which share its contacts.
struct KickSpheres {
  ExternalForceTerms fields;
  Index items_per_sphere;

  SESTON_HD void operator()(Index item) const {
    const Spheres& spheres = fields.spheres;
    const Index b = spheres.share.first + item / items_per_sphere;
    if (!spheres.params[b].is_shell) return;
    const auto add = [&](Index /*other*/, const Double3& /*way*/, const ForceAndEnergy& push) {
      spheres.add_impulse(b, push.force * fields.motion.kick);
    };
    const Stride stride{item % items_per_sphere, items_per_sphere};
    if (stride.first == 0 && fields.traps.is_on()) add(b, {}, fields.trap_on_sphere(b));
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
    std::array<double, term_count> terms{kick.x, kick.y, kick.z};
    SESTON_UNROLL
    for (std::size_t k = 3; k < term_count; ++k) terms[k] = energies[k - 3];
    return terms;
  }

 private:
  SESTON_HD ExternalForceTerms::ForceAndEnergies on_particle(Index i) const {
    const Motion& motion = fields.motion;
    ExternalForceTerms::ForceAndEnergies sum = fields.on(i);
    sum.force += fields.molecule_force(i);
    if (motion.types[motion.forces.particles.compact_positions[i].type].inverse_mass == 0)
      sum.force = {};
    return sum;
  }
};

/// The virial of all terms. The items are those of ExternalTotals.
struct ExternalVirial {
  static constexpr std::size_t term_count = 6;
  ExternalForceTerms fields;
  Index particle_count;

  SESTON_HD VirialSums operator()(Index i) const {
    const Motion& motion = fields.motion;
    const Spheres& spheres = fields.spheres;
    VirialSums sums{};
    if (i >= particle_count) {
      const Index b = spheres.share.first + (i - particle_count);
      const auto add_half = [&](Index /*other*/, const Double3& way, const ForceAndEnergy& push) {
        add_each(sums, outer(way, push.force * 0.5));
      };
      if (spheres.params[b].is_shell) spheres.touch_sphere(motion, b, add_half);
      return sums;
    }
    const bool is_shell = spheres.shell_of(motion.forces.particles, i) != nullptr;
    fields.for_each_term([&](const auto& term, ExternalForceTerms::Energy /*energy*/) {
      if (term.acts_on_shells || !is_shell) term.add_virial(motion, i, sums);
    });
    fields.swimmers.add_virial(motion, i, sums);
    return sums;
  }
};

}  // namespace seston
