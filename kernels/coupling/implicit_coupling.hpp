// Implicit coupling: friction on particles whose stencils overlap.
//
// Each impulse changes the other particles' slip, so the midpoint rule is a linear system. Each
// iteration of its solver spreads a correction and interpolates the fluid again. The preconditioner
// is the midpoint factor that a particle would have if all its neighbours had its impulse, which
// never overshoots. It comes from the weight field: the sum of all stencil weights on each node.
#pragma once

#include <algorithm>

#include "kernels/coupling/friction.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {

/// The weight field is spread as an impulse of this size, which is too small to overflow a sum.
inline constexpr float unit_weight = 0x1p-14F;

/// Locates each particle on the lattice and records its weight. If `moves`, a free particle first
/// takes its kick and its first half drift.
struct BeginStep {
  Motion motion;
  LatticeMap map;
  bool moves;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    const bool is_rigid = particles.is_rigid(i);
    FixedPosition position = particles.position[i];
    if (moves && !is_rigid) {
      MovingParticle particle = motion.kicked(i);
      motion.drift_half(i, particle, motion.shear.middle);
      motion.store(i, particle);
      position = particle.position;
    }
    const float weight = is_rigid || motion.types[particles.compact_positions[i].type].friction > 0
                             ? unit_weight
                             : 0;
    particles.impulse.set(
        i, {map.locate(position, ShearStep::side(position) * motion.shear.cells), {weight, 0, 0}});
  }
};

/// The slip at a particle after a unit impulse from all particles, and after one from itself alone.
struct SlipResponse {
  float all;
  float own;
};

template <class Real>
struct WeightField {
  FluidView<Real> weights;

  SESTON_HD SlipResponse response_at(const Int3& at, const StencilMask& mask) const {
    const Sample sample = weights.sample(at, {mask.nodes});
    return {std::max(sample.velocity.x * (1 / unit_weight), sample.inverse_mass),
            sample.inverse_mass};
  }
};

/// Sums the error of a single iteration, and bounds the condition number of the system.
template <class Real>
struct MeasureOverlap {
  enum Term { beads, overshoot, overshoot_squared, end };
  static constexpr std::size_t term_count = end;

  Motion motion;
  WeightField<Real> weights;
  Index* condition;  ///< The bits of a float: a bound on the system's condition number.

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return {};
    const TypeParams& type = motion.types[particles.compact_positions[i].type];
    const SlipResponse response =
        weights.response_at(particles.impulse[i].at, particles.mask_of(i));
    atomic_max(condition, midpoint_factor(type, response.all) / midpoint_factor(type, 0));
    const double others =
        type.friction * (response.all - response.own) / midpoint_factor(type, response.own);
    return {1, others, others * others};
  }
};

/// A particle's solver state between iterations.
struct alignas(16) FrictionResidual {
  Float3 impulse;  ///< Noise, minus half the initial drag, minus the impulse so far.
  float inverse_factor;
};

/// The arguments of one iteration. A single iteration uses neither `weights` nor `residuals`.
template <class Real>
struct FrictionIteration {
  FluidView<Real> fluid{};
  WeightField<Real> weights{};
  WallTable walls{};
  FrictionResidual* residuals = nullptr;
  float relaxation = 1;
  bool is_first = true;
  bool is_last = true;
};

/// Adds to the force on a wall the part of a particle's impulse that falls on masked nodes.
template <class Real>
SESTON_HD_RARE void add_wall_impulse(const WallTable& walls, const FluidView<Real>& fluid,
                                     const ParticleArrays& particles, Index i) {
  const StencilMask mask = particles.mask[i];
  if (mask.nodes == StencilMask::all) return;
  const Impulse given = particles.impulse[i];
  walls.add_force(mask.wall, walls.box.point(particles.position[i]),
                  (given.amount * fluid.sample(given.at, mask).hidden).template as<double>());
}

/// One iteration for the particles that are not in a rigid body.
template <class Real>
struct CorrectFriction {
  Motion motion;
  FrictionIteration<Real> iteration;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = motion.forces.particles;
    if (particles.is_rigid(i)) return;
    MovingParticle particle = motion.load(i);
    const Int3 at = particles.impulse[i].at;
    const StencilMask mask = particles.mask_of(i);
    const Sample sample =
        iteration.fluid.sample_in_shear(at, mask, motion.shear, ShearStep::side(particle.position));
    const Float3 impulse = iteration.is_first && iteration.is_last
                               ? midpoint_impulse(motion, particle, sample)
                               : correction(i, particle, at, mask, sample);
    motion.receive(particle, record_impulse(motion, i, at, impulse));
    if (iteration.walls.loads != nullptr)
      add_wall_impulse(iteration.walls, iteration.fluid, particles, i);
    iteration.is_last ? motion.finish_step(i, particle) : motion.store(i, particle);
  }

 private:
  SESTON_HD Float3 correction(Index i, const MovingParticle& particle, const Int3& at,
                              const StencilMask& mask, const Sample& sample) const {
    const TypeParams& type = motion.types[particle.type];
    const Float3 half_drag =
        (particle.velocity.as<float>() - sample.velocity) * (0.5F * type.friction);
    const FrictionResidual left =
        iteration.is_first
            ? FrictionResidual{motion.noise(particle.id, type.noise) - half_drag,
                               reciprocal(midpoint_factor(
                                   type, iteration.weights.response_at(at, mask).all))}
            : iteration.residuals[i];
    const Float3 amount = (left.impulse - half_drag) * (iteration.relaxation * left.inverse_factor);
    iteration.residuals[i] = {left.impulse - amount, left.inverse_factor};
    return amount;
  }
};

}  // namespace seston
