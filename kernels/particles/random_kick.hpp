// Gives a random velocity to the particles that are stuck during the push-off.
#pragma once

#include "kernels/particles/motion.hpp"

namespace seston {

struct KickOverlapping {
  Motion motion;
  float limit;       ///< A particle with a larger pair or bond force is stuck.
  Index* strongest;  ///< Gets the largest such force, as the bits of a float.

  SESTON_HD void operator()(Index i) const {
    float own = 0;
    motion.forces.for_each_contact(
        i, [&](const auto& /*params*/, const Contact& contact, float scaled) {
          own = std::max(own, std::abs(scaled) / motion.forces.field.scale * std::sqrt(contact.r2));
        });
    atomic_max(strongest, own);

    MovingParticle particle = motion.load(i);
    if (own <= limit || motion.types[particle.type].inverse_mass == 0) return;
    const Double3 way = uniform_vector(motion.random(particle.id)) - Double3{0.5, 0.5, 0.5};
    particle.velocity = way * (motion.speed_limit / sqrt(squared(way)));
    motion.store(i, particle);
  }
};

}  // namespace seston
