// A particle's time step: kick, half a drift, friction, half a drift. The time step is 1.
//
// This is the BAOAB splitting of Leimkuhler and Matthews, Appl. Math. Res. Express 2013, 34, with
// one step's last half kick joined to the next one's first.
#pragma once

#include "kernels/particles/forces.hpp"
#include "kernels/random.hpp"

namespace seston {

struct alignas(16) TypeRule {
  Double3 force;
  double inverse_mass;  ///< Zero for a particle that is held still.
  double mass;
  float friction;
  float noise;  ///< sqrt(2 friction kT / bell_variance)
};

/// A particle in the middle of its step.
struct InFlight {
  Ticks position;
  Double3 velocity;
  ParticleId id;
  Index type;
};

struct Motion {
  Forces forces;
  const TypeRule* types;
  RandomStream random;
  double kick;  ///< 1, or 1/2 where the stored velocities are those of a whole step.
  float speed_limit;
  bool clamps_speed;  ///< Otherwise too high a speed is a fault.
  float half_skin_squared;

  SESTON_HD InFlight load(Index i) const {
    const ParticleArrays& particles = forces.particles;
    return {particles.position[i], particles.velocity[i], particles.identity[i].id,
            particles.sites[i].type};
  }

  SESTON_HD void store(Index i, const InFlight& particle) const {
    forces.particles.position.set(i, particle.position);
    forces.particles.velocity.set(i, particle.velocity);
  }

  SESTON_HD InFlight kicked(Index i) const {
    const Double3 force = forces.on(i);
    InFlight particle = load(i);
    const TypeRule& type = types[particle.type];
    particle.velocity = fma(force + type.force, kick * type.inverse_mass, particle.velocity);
    return particle;
  }

  SESTON_HD void drift_half(InFlight& particle) const {
    const float speed_squared = squared(particle.velocity.as<float>());
    if (!(speed_squared <= speed_limit * speed_limit)) {
      if (!clamps_speed)
        forces.alarm.raise(FaultKind::particle_too_fast, speed_squared, particle.id);
      particle.velocity =
          clamps_speed ? particle.velocity * double{speed_limit / root(speed_squared)} : Double3{};
    }
    particle.position += forces.space.ticks(particle.velocity * 0.5);
  }

  SESTON_HD Float3 noise(const InFlight& particle) const {
    const float amplitude = types[particle.type].noise;
    if (amplitude == 0) return {};
    const RandomBits bits = random(particle.id);
    return Float3{bell(bits[0]), bell(bits[1]), bell(bits[2])} * amplitude;
  }

  SESTON_HD void receive(InFlight& particle, const Float3& impulse) const {
    particle.velocity =
        fma(impulse.as<double>(), types[particle.type].inverse_mass, particle.velocity);
  }

  /// The second half drift, which ends the step.
  SESTON_HD void land(Index i, InFlight& particle) const {
    drift_half(particle);
    store(i, particle);
    const Site site = forces.space.site(particle.position, particle.type);
    forces.particles.next_sites[i] = site;
    const Float3 moved = forces.space.separation(site.at, forces.particles.listing[i].anchor);
    if (squared(moved) > half_skin_squared) forces.alarm.mark_lists_stale();
  }
};

/// The particles that one launch moves: those on a list, or else all that no other rank copies.
struct Selection {
  const Index* list;

  template <class Work>
  SESTON_HD void operator()(const ParticleArrays& particles, Index k, const Work& work) const {
    if (list == nullptr && particles.listing[k].is_ghosted != 0) return;
    work(list == nullptr ? k : list[k]);
  }
};

}  // namespace seston
