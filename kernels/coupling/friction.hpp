// Friction by the midpoint rule, and the kernel that takes a particle through a whole step.
//
// The impulse p on a particle balances the noise against the slip v - u halfway through:
//     p = noise - friction (slip + response p / 2),
// where the response, 1 / mass + sum of weight^2 / density, is the slip that a unit impulse makes.
// A lone particle and the fluid then keep their temperature exactly, whatever the friction.
#pragma once

#include "kernels/coupling/interpolate.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

/// 1 + friction response / 2, by which the midpoint rule divides the explicit impulse.
SESTON_HD float midpoint_factor(const TypeParams& type, float fluid_inverse_mass) {
  return fma(0.5F * type.friction, float(type.inverse_mass) + fluid_inverse_mass, 1.0F);
}

/// Records the opposite of a particle's impulse, for spreading to the fluid. Returns the impulse.
/// One that is too large raises a fault and counts as zero.
SESTON_HD Float3 record_impulse(const Motion& motion, Index i, const Int3& at, Float3 impulse) {
  const ParticleArrays& particles = motion.forces.particles;
  if (!(squared(impulse) < 1)) {
    motion.forces.flags.raise(FaultKind::impulse_overflow, squared(impulse),
                              particles.identity[i].id);
    impulse = {};
  }
  particles.impulse.set(i, {at, -impulse});
  return impulse;
}

SESTON_HD Float3 midpoint_impulse(const Motion& motion, const MovingParticle& particle,
                                  const Sample& fluid) {
  const TypeParams& type = motion.types[particle.type];
  const Float3 slip = particle.velocity.as<float>() - fluid.velocity;
  return fma(slip, -type.friction, motion.noise(particle.id, type.noise)) *
         reciprocal(midpoint_factor(type, fluid.inverse_mass));
}

/// Langevin dynamics: the medium is infinitely heavy, and at rest or in simple shear.
struct LangevinMedium {
  SESTON_HD static Sample at(const FixedPosition& position, const ShearStep& shear) {
    return {shear.is_on ? shear.flow_at(position).as<float>() : Float3{}, 0, 0};
  }

  template <Scope S>
  SESTON_HD static void apply_friction(const Motion& motion, Index /*i*/,
                                       MovingParticle& particle) {
    const Sample sample = S == Scope::plain ? Sample{} : at(particle.position, motion.shear);
    motion.receive(particle, midpoint_impulse(motion, particle, sample));
  }
};

/// Friction with the lattice fluid. `Width` is used only in Scope::plain, to fix the stencil at
/// compile time.
template <class Real, int Width = 0>
struct FluidMedium {
  FluidView<Real> fluid;

  template <Scope S>
  SESTON_HD void apply_friction(const Motion& motion, Index i, MovingParticle& particle) const {
    const int side = S == Scope::plain ? 0 : ShearStep::side(particle.position);
    const Int3 at = fluid.map.locate(particle.position, side * motion.shear.cells);
    Sample sample;
    if constexpr (S == Scope::plain) {
      sample = fluid.template sample_with<Width>(at);
    } else {
      sample = fluid.sample_in_shear(at, {}, motion.shear, side);
    }
    motion.receive(particle,
                   record_impulse(motion, i, at, midpoint_impulse(motion, particle, sample)));
  }
};

template <Scope S, class Medium>
struct MoveParticles {
  Motion motion;
  Medium medium;
  Selection selection;

  SESTON_HD void operator()(Index k) const {
    selection(motion.forces.particles, k, [&](Index i) {
      if (S == Scope::full && motion.forces.particles.is_rigid(i)) return;
      MovingParticle particle = motion.kicked<S>(i);
      motion.drift_half<S>(i, particle, motion.shear.middle);
      medium.template apply_friction<S>(motion, i, particle);
      motion.finish_step<S>(i, particle);
    });
  }
};

}  // namespace seston
