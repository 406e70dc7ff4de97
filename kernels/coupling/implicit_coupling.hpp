// Friction between the fluid and particles that share its nodes.
//
// Each impulse then changes the others' slip, and the midpoint rule is a linear system. It is
// solved in passes, each of which spreads a correction and samples the fluid again. A correction is
// divided by the midpoint factor that the particle would have if all its neighbours pushed as it
// does. That never overshoots, and a census of the weights on each node gives it.
#pragma once

#include <algorithm>

#include "kernels/coupling/friction.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {

/// A census is spread like an impulse, with weights so small that no sum can overflow.
inline constexpr float census_weight = 0x1p-14F;

/// Takes a free particle through its first half drift if `moves`, and notes any for the census.
struct BeginStep {
  Motion motion;
  LatticeMap map;
  bool moves;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const bool is_rigid = particles.is_rigid(i);
    Ticks position = particles.position[i];
    if (moves && !is_rigid) {
      InFlight particle = motion.kicked(i);
      motion.drift_half(i, particle, motion.shear.middle);
      motion.store(i, particle);
      position = particle.position;
    }
    const float weight =
        is_rigid || motion.types[particles.sites[i].type].friction > 0 ? census_weight : 0;
    particles.impulse.set(
        i, {map.locate(position, Shear::side(position) * motion.shear.cells), {weight, 0, 0}});
  }
};

/// The slip that a unit impulse from every particle would make at one of them, and its own part.
struct Crowd {
  float all;
  float own;
};

template <class Real>
struct Census {
  FluidView<Real> weights;

  SESTON_HD Crowd around(const Int3& at, const Sight& sight) const {
    const Sample sample = weights.sample(at, {sight.nodes});
    return {std::max(sample.velocity.x * (1 / census_weight), sample.inverse_mass),
            sample.inverse_mass};
  }
};

/// Sums what one pass would get wrong, and finds how hard the system is to solve.
template <class Real>
struct MeasureCrowding {
  enum Term { beads, overshoot, overshoot_squared, end };
  static constexpr std::size_t term_count = end;

  Motion motion;
  Census<Real> census;
  Index* condition;  ///< The bits of a float: a bound on the system's condition number.

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return {};
    const TypeRule& type = motion.types[particles.sites[i].type];
    const Crowd crowd = census.around(particles.impulse[i].at, particles.sight_of(i));
    raise_to(condition, midpoint_factor(type, crowd.all) / midpoint_factor(type, 0));
    const double others =
        type.friction * (crowd.all - crowd.own) / midpoint_factor(type, crowd.own);
    return {1, others, others * others};
  }
};

/// What a particle keeps between passes.
struct alignas(16) Pending {
  Float3 impulse;  ///< The noise, less half the friction at the first slip, less what it has got.
  float inverse_factor;
};

/// If a pass is the only one, it needs no census and nothing is left pending.
template <class Real>
struct FrictionPass {
  FluidView<Real> fluid{};
  Census<Real> census{};
  WallTable walls{};
  Pending* pending = nullptr;
  float relaxation = 1;
  bool is_first = true;
  bool is_last = true;
};

/// Gives a wall the part of a particle's noted impulse that the fluid does not get.
template <class Real>
SESTON_HD_RARE void bear_hidden(const WallTable& walls, const FluidView<Real>& fluid,
                                const ParticleArrays& particles, Index i) {
  const Sight sight = particles.sight[i];
  if (sight.nodes == Sight::all) return;
  const Impulse given = particles.impulse[i];
  walls.bear(sight.wall, walls.box.point(particles.position[i]),
             (given.amount * fluid.sample(given.at, sight).hidden).template as<double>());
}

/// One pass for the free particles.
template <class Real>
struct CorrectFriction {
  Motion motion;
  FrictionPass<Real> pass;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return;
    InFlight particle = motion.load(i);
    const Int3 at = particles.impulse[i].at;
    const Sight sight = particles.sight_of(i);
    const Sample sample = pass.fluid.felt(at, sight, motion.shear, Shear::side(particle.position));
    const Float3 impulse = pass.is_first && pass.is_last
                               ? midpoint_impulse(motion, particle, sample)
                               : correction(i, particle, at, sight, sample);
    motion.receive(particle, note_impulse(motion, i, at, impulse));
    if (pass.walls.loads != nullptr) bear_hidden(pass.walls, pass.fluid, particles, i);
    pass.is_last ? motion.land(i, particle) : motion.store(i, particle);
  }

 private:
  SESTON_HD Float3 correction(Index i, const InFlight& particle, const Int3& at, const Sight& sight,
                              const Sample& sample) const {
    const TypeRule& type = motion.types[particle.type];
    const Float3 half_drag =
        (particle.velocity.as<float>() - sample.velocity) * (0.5F * type.friction);
    const Pending left =
        pass.is_first
            ? Pending{motion.noise(particle.id, type.noise) - half_drag,
                      reciprocal(midpoint_factor(type, pass.census.around(at, sight).all))}
            : pass.pending[i];
    const Float3 amount = (left.impulse - half_drag) * (pass.relaxation * left.inverse_factor);
    pass.pending[i] = {left.impulse - amount, left.inverse_factor};
    return amount;
  }
};

}  // namespace seston
