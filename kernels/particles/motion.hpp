// A particle's time step: kick, half a drift, friction, half a drift.
//
// This is the BAOAB splitting of Leimkuhler and Matthews, Appl. Math. Res. Express 2013, 34, with
// one step's last half kick joined to the next one's first.
#pragma once

#include "kernels/core/lees_edwards.hpp"
#include "kernels/core/random.hpp"
#include "kernels/particles/forces.hpp"

namespace seston {

struct alignas(16) TypeParams {
  Double3 force{};
  double inverse_mass{};  ///< Zero for a fixed particle.
  double mass{};
  float friction;  ///< The friction coefficient times the time step.
  float noise;     ///< sqrt(2 friction kT / byte_sum_variance)
};

/// A particle in the middle of its step.
struct MovingParticle {
  FixedPosition position;
  Double3 velocity;
  ParticleId id;
  Index type;
};

struct Motion {
  Forces forces;
  const TypeParams* types;
  RandomStream random;
  double half_step;
  /// The time step, or half of it where the stored velocities are those of a whole step.
  double kick;
  float speed_limit;
  bool clamps_speed;  ///< Otherwise too high a speed is a fault.
  float half_skin_squared;
  ShearStep shear;

  SESTON_HD MovingParticle load(Index i) const {
    const ParticleArrays& particles = forces.particles;
    return {particles.position[i], particles.velocity[i], particles.identity[i].id,
            particles.compact_positions[i].type};
  }

  SESTON_HD void store(Index i, const MovingParticle& particle) const {
    forces.particles.position.set(i, particle.position);
    forces.particles.velocity.set(i, particle.velocity);
  }

  template <Scope S = Scope::full>
  SESTON_HD MovingParticle kicked(Index i) const {
    const Double3 force = forces.on<S>(i);
    MovingParticle particle = load(i);
    const TypeParams& type = types[particle.type];
    particle.velocity = fma(force + type.force, kick * type.inverse_mass, particle.velocity);
    return particle;
  }

  /// `slide` is the Lees-Edwards offset after the drift.
  template <Scope S = Scope::full>
  SESTON_HD void drift_half(Index i, MovingParticle& particle, std::int64_t slide) const {
    const float speed_squared = squared(particle.velocity.as<float>());
    if (!(speed_squared <= speed_limit * speed_limit)) {
      if (!clamps_speed)
        forces.flags.raise(FaultKind::particle_too_fast, speed_squared, particle.id);
      particle.velocity =
          clamps_speed ? particle.velocity * double{speed_limit / sqrt(speed_squared)} : Double3{};
    }
    const int side = ShearStep::side(particle.position);
    particle.position += forces.space.ticks(particle.velocity * half_step);
    if constexpr (S == Scope::full) cross_plane(i, particle, side, slide);
  }

  /// Applies the Lees-Edwards shift to a particle that has crossed the boundary from `side`.
  SESTON_HD void cross_plane(Index i, MovingParticle& particle, int side,
                             std::int64_t slide) const {
    const int sides = ShearStep::side(particle.position) - side;
    if (!shear.is_on || sides == 0) return;
    Identity who = forces.particles.identity[i];
    shear.cross_boundary(sides, slide, particle.position, particle.velocity, who.image);
    forces.particles.identity.set(i, who);
    if (Double3* const held = forces.particles.column<HeldVelocityColumn>())
      held[i].x -= sides * shear.velocity;
  }

  SESTON_HD Float3 noise(ParticleId id, float amplitude) const {
    if (amplitude == 0) return {};
    return byte_sum_vector(random(id)) * amplitude;
  }

  SESTON_HD void receive(MovingParticle& particle, const Float3& impulse) const {
    particle.velocity =
        fma(impulse.as<double>(), types[particle.type].inverse_mass, particle.velocity);
  }

  /// The second half drift, which ends the step.
  template <Scope S = Scope::full>
  SESTON_HD void finish_step(Index i, MovingParticle& particle) const {
    drift_half<S>(i, particle, shear.end);
    store(i, particle);
    publish(i,
            S == Scope::plain ? particle.position : ShearStep::slid(particle.position, shear.end),
            particle.type);
  }

  /// Writes the compact position for the next step, and checks it against the skin.
  SESTON_HD void publish(Index i, const FixedPosition& position, Index type) const {
    const CompactPosition site = forces.space.site(position, type);
    forces.particles.next_compact_positions[i] = site;
    const Float3 moved = forces.space.separation(site.at, forces.particles.listing[i].anchor);
    if (squared(moved) > half_skin_squared) forces.flags.mark_lists_stale();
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
