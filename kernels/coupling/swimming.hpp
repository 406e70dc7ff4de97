// Swimmers: a heading that turns, and the opposite of the thrust on the fluid at the tail.
#pragma once

#include "kernels/coupling/implicit_coupling.hpp"
#include "kernels/coupling/stencil_mask.hpp"

namespace seston {

struct SwimRule {
  /// The vorticity is taken from the flow this far to each side, in cells.
  static constexpr float span = 0.5;

  double thrust;
  double dipole_length;
  float turning;  ///< sqrt(2 rotational diffusion dt / bell_variance)
};

/// The tail's impulse is the thrust times `time`, spread in so many equal parts.
struct TailPush {
  double time = 1;
  int parts = 1;
};

/// Turns the heading, and notes the tail's impulse for spreading.
template <class Real>
struct Swim {
  Motion motion;
  const SwimRule* rules;  ///< For each type.
  RandomStream random;
  FluidView<Real> fluid;  ///< Its nodes are null without a fluid.
  LookAround walls;
  TailPush push;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const InFlight particle = motion.load(i);
    const SwimRule rule = rules[particle.type];
    Float3 heading{};
    if (rule.thrust != 0) {
      Float3 turn = bell_vector(random(particle.id)) * rule.turning;
      if (fluid.nodes != nullptr) turn += curl(particle.position) * 0.5F;
      if (push.time > 1) turn = {};  // the first push is for earlier kicks too
      heading = particles.attitudes[i].vector = turned(particles.attitudes[i].vector, turn);
    }
    if (fluid.nodes == nullptr) return;
    const Spot tail = spot(particle.position, heading * float(-rule.dipole_length));
    note_impulse(motion, i, tail.at, heading * float(rule.thrust * push.time / push.parts));
    if (!particles.has_sights()) return;
    particles.sight.set(i, tail.sight);
    for (int part = 0; walls.walls.loads != nullptr && part < push.parts; ++part)
      bear_hidden(walls.walls, fluid, particles, i);
  }

 private:
  struct Spot {
    Int3 at;
    Sight sight;
  };

  SESTON_HD Spot spot(const Ticks& position, const Float3& offset) const {
    const Ticks there = position + motion.forces.space.ticks(offset.as<double>());
    return {
        fluid.map.locate(there, Shear::side(position) * motion.shear.cells),
        motion.forces.particles.has_sights() ? walls.towards(position, offset, there) : Sight{}};
  }

  SESTON_HD Float3 curl(const Ticks& position) const {
    Float3 sum{};
    for (int k = 0; k < 6; ++k) {
      const float way = k % 2 == 0 ? SwimRule::span : -SwimRule::span;
      const Float3 offset{k / 2 == 0 ? way : 0, k / 2 == 1 ? way : 0, k / 2 == 2 ? way : 0};
      const Spot there = spot(position, offset);
      sum += cross(offset,
                   fluid.felt(there.at, there.sight, motion.shear, Shear::side(position)).velocity);
    }
    return sum * (0.5F / (SwimRule::span * SwimRule::span));
  }

  /// Cayley's rotation keeps the length, and is exact to second order in the angle.
  SESTON_HD static Float3 turned(const Float3& heading, const Float3& angle) {
    const Float3 half = angle * 0.5F;
    const Float3 result =
        fma(cross(half, heading + cross(half, heading)), 2 / (1 + squared(half)), heading);
    return result * reciprocal(root(squared(result)));
  }
};

/// What Swim has noted, kept while friction uses its place.
struct Tail {
  Impulse impulse;
  Sight sight;
};

struct CopyTails {
  ParticleArrays particles;
  Tail* tails;
  bool restores;

  SESTON_HD void operator()(Index i) const {
    if (!restores) {
      tails[i] = {particles.impulse[i], particles.sight_of(i)};
      return;
    }
    particles.impulse.set(i, tails[i].impulse);
    if (particles.has_sights()) particles.sight.set(i, tails[i].sight);
  }
};

}  // namespace seston
