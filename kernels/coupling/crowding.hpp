// Friction between the fluid and particles that share its nodes.
//
// Each impulse then changes the others' slip, and the midpoint rule is a linear system. It is
// solved in passes, each of which spreads a correction and samples the fluid again. A correction is
// divided by the midpoint factor that the particle would have if all its neighbours pushed as it
// does. That never overshoots, and a census of the weights on each node gives it.
#pragma once

#include <algorithm>

#include "kernels/coupling/friction.hpp"
#include "kernels/geometry/wall_rule.hpp"

namespace seston {

/// A census is spread like an impulse, with weights so small that no sum can overflow.
inline constexpr float census_weight = 0x1p-14F;

/// Ends after the first half drift if `moves`, and notes the particle for the census.
struct BeginStep {
  Motion motion;
  LatticeMap map;
  bool moves;

  SESTON_HD void operator()(Index i) const {
    InFlight particle = moves ? motion.kicked(i) : motion.load(i);
    if (moves) {
      motion.drift_half(particle);
      motion.store(i, particle);
    }
    const float weight = motion.types[particle.type].friction > 0 ? census_weight : 0;
    motion.forces.particles.impulse.set(i, {map.locate(particle.position), {weight, 0, 0}});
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
  int width;

  SESTON_HD Crowd around(const Int3& at, const Sight& sight) const {
    const Sample sample = weights.sample(at, {sight.nodes}, width);
    return {std::max(sample.velocity.x * (1 / census_weight), sample.inverse_mass),
            sample.inverse_mass};
  }
};

/// Sums what one pass would get wrong, and finds how hard the system is to solve.
template <class Real>
struct MeasureCrowding {
  enum Term { overshoot, overshoot_squared, end };
  static constexpr std::size_t term_count = end;

  Motion motion;
  Census<Real> census;
  Index* condition;  ///< The bits of a float: a bound on the system's condition number.

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const TypeRule& type = motion.types[particles.sites[i].type];
    const Crowd crowd = census.around(particles.impulse[i].at, particles.sight_of(i));
    raise_to(condition, midpoint_factor(type, crowd.all) / midpoint_factor(type, 0));
    const double others =
        type.friction * (crowd.all - crowd.own) / midpoint_factor(type, crowd.own);
    return {others, others * others};
  }
};

/// What a particle keeps between passes.
struct alignas(16) Pending {
  Float3 impulse;  ///< The noise, less half the friction at the first slip, less what it has got.
  float inverse_factor;
};

/// One pass. If it is the only one, it needs no census and nothing is left pending.
template <class Real>
struct CorrectFriction {
  Motion motion;
  FluidView<Real> fluid;
  Census<Real> census;
  WallTable walls;
  Pending* pending;
  float relaxation;
  bool is_first;
  bool is_last;

  SESTON_HD void operator()(Index i) const {
    InFlight particle = motion.load(i);
    const Int3 at = motion.forces.particles.impulse[i].at;
    const Sight sight = motion.forces.particles.sight_of(i);
    const Sample sample = fluid.sample(at, sight, census.width);
    const Float3 impulse = is_first && is_last ? midpoint_impulse(motion, particle, sample)
                                               : correction(i, particle, at, sight, sample);
    exchange_impulse(motion, i, particle, at, impulse);
    if (sample.hidden > 0)
      walls.bear(sight.wall, walls.point(particle.position),
                 (impulse * -sample.hidden).as<double>());
    is_last ? motion.land(i, particle) : motion.store(i, particle);
  }

 private:
  SESTON_HD Float3 correction(Index i, const InFlight& particle, const Int3& at, const Sight& sight,
                              const Sample& sample) const {
    const TypeRule& type = motion.types[particle.type];
    const Float3 half_drag =
        (particle.velocity.as<float>() - sample.velocity) * (0.5F * type.friction);
    const Pending left =
        is_first ? Pending{motion.noise(particle) - half_drag,
                           reciprocal(midpoint_factor(type, census.around(at, sight).all))}
                 : pending[i];
    const Float3 amount = (left.impulse - half_drag) * (relaxation * left.inverse_factor);
    pending[i] = {left.impulse - amount, left.inverse_factor};
    return amount;
  }
};

}  // namespace seston
