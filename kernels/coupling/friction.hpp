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

/// What the impulse is divided by.
SESTON_HD float midpoint_factor(const TypeRule& type, float fluid_inverse_mass) {
  return fma(0.5F * type.friction, float(type.inverse_mass) + fluid_inverse_mass, 1.0F);
}

/// Gives the impulse to the particle, and notes its opposite for the fluid.
SESTON_HD void exchange_impulse(const Motion& motion, Index i, InFlight& particle, const Int3& at,
                                Float3 impulse) {
  if (!(squared(impulse) < 1)) {
    motion.forces.alarm.raise(FaultKind::impulse_overflow, squared(impulse), particle.id);
    impulse = {};
  }
  motion.receive(particle, impulse);
  motion.forces.particles.impulse.set(i, {at, -impulse});
}

SESTON_HD Float3 midpoint_impulse(const Motion& motion, const InFlight& particle,
                                  const Sample& fluid) {
  const TypeRule& type = motion.types[particle.type];
  const Float3 slip = particle.velocity.as<float>() - fluid.velocity;
  return fma(slip, -type.friction, motion.noise(particle)) *
         reciprocal(midpoint_factor(type, fluid.inverse_mass));
}

/// Langevin dynamics: the medium is at rest, and infinitely heavy.
struct StillMedium {
  SESTON_HD static void rub(const Motion& motion, Index /*i*/, InFlight& particle) {
    motion.receive(particle, midpoint_impulse(motion, particle, {}));
  }
};

template <class Real, int Width>
struct FluidMedium {
  FluidView<Real> fluid;

  SESTON_HD void rub(const Motion& motion, Index i, InFlight& particle) const {
    const Int3 at = fluid.map.locate(particle.position);
    const Sample sample = fluid.template sample<Width>(at);
    exchange_impulse(motion, i, particle, at, midpoint_impulse(motion, particle, sample));
  }
};

template <class Medium>
struct MoveParticles {
  Motion motion;
  Medium medium;
  Selection selection;

  SESTON_HD void operator()(Index k) const {
    selection(motion.forces.particles, k, [&](Index i) {
      InFlight particle = motion.kicked(i);
      motion.drift_half(particle);
      medium.rub(motion, i, particle);
      motion.land(i, particle);
    });
  }
};

}  // namespace seston
