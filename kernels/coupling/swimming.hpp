// Swimmers as force dipoles: thrust along a director, and the opposite force on the fluid behind
// it.
#pragma once

#include "kernels/coupling/implicit_coupling.hpp"
#include "kernels/coupling/stencil_mask.hpp"

namespace seston {

struct SwimParams {
  /// The vorticity is taken from the flow this far to each side, in cells.
  static constexpr float span = 0.5;

  double thrust;
  double dipole_length;
  float turning;  ///< sqrt(2 rotational diffusion dt / byte_sum_variance)
};

/// The tail's impulse is the thrust times `time`. It is spread in one or two equal parts.
struct TailPush {
  double time = 1;
  int parts = 1;
};

/// Rotates the director, and records the tail's impulse for spreading.
template <class Real>
struct Swim {
  Motion motion;
  const SwimParams* rules;  ///< For each type.
  RandomStream random;
  FluidView<Real> fluid;  ///< Its nodes are null without a fluid.
  FindStencilMask walls;
  TailPush push;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const MovingParticle particle = motion.load(i);
    const SwimParams rule = rules[particle.type];
    Float3 heading{};
    if (rule.thrust != 0) {
      Float3 turn = byte_sum_vector(random(particle.id)) * rule.turning;
      if (fluid.nodes != nullptr) turn += curl(particle.position) * 0.5F;
      if (push.time > 1) turn = {};  // the first push is for earlier kicks too
      Float3& director = particles.column<DirectorColumn>()[i];
      heading = director = turned(director, turn);
    }
    if (fluid.nodes == nullptr) return;
    const Spot tail = spot(particle.position, heading * float(-rule.dipole_length));
    record_impulse(motion, i, tail.at, heading * float(rule.thrust * push.time / push.parts));
    if (!particles.has_masks()) return;
    particles.mask.set(i, tail.mask);
    for (int part = 0; walls.walls.loads != nullptr && part < push.parts; ++part)
      add_wall_impulse(walls.walls, fluid, particles, i);
  }

 private:
  struct Spot {
    Int3 at;
    StencilMask mask;
  };

  SESTON_HD Spot spot(const FixedPosition& position, const Float3& offset) const {
    const FixedPosition there = position + motion.forces.space.ticks(offset.as<double>());
    return {fluid.map.locate(there, ShearStep::side(position) * motion.shear.cells),
            motion.forces.particles.has_masks() ? walls.towards(position, offset, there)
                                                : StencilMask{}};
  }

  SESTON_HD Float3 curl(const FixedPosition& position) const {
    Float3 sum{};
    for (int k = 0; k < 6; ++k) {
      const float way = k % 2 == 0 ? SwimParams::span : -SwimParams::span;
      const Float3 offset{k / 2 == 0 ? way : 0, k / 2 == 1 ? way : 0, k / 2 == 2 ? way : 0};
      const Spot there = spot(position, offset);
      sum +=
          cross(offset,
                fluid.sample_in_shear(there.at, there.mask, motion.shear, ShearStep::side(position))
                    .velocity);
    }
    return sum * (0.5F / (SwimParams::span * SwimParams::span));
  }

  /// Cayley's rotation keeps the length, and is exact to second order in the angle.
  SESTON_HD static Float3 turned(const Float3& heading, const Float3& angle) {
    const Float3 half = angle * 0.5F;
    const Float3 result =
        fma(cross(half, heading + cross(half, heading)), 2 / (1 + squared(half)), heading);
    return result * reciprocal(sqrt(squared(result)));
  }
};

/// A copy of the tail's impulse, kept while friction overwrites the particle's impulse array.
struct Tail {
  Impulse impulse;
  StencilMask mask;
};

struct CopyTails {
  ParticleArrays particles;
  Tail* tails;
  bool restores;

  SESTON_HD void operator()(Index i) const {
    if (!restores) {
      tails[i] = {particles.impulse[i], particles.mask_of(i)};
      return;
    }
    particles.impulse.set(i, tails[i].impulse);
    if (particles.has_masks()) particles.mask.set(i, tails[i].mask);
  }
};

}  // namespace seston
