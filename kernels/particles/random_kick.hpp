// Frees particles that are stuck while new ones are pushed apart.
#pragma once

#include "kernels/particles/motion.hpp"

namespace seston {

struct KickOverlapping {
  Motion motion;
  float limit;       ///< A particle with a stronger contact than this is stuck.
  Index* strongest;  ///< The bits of a float.

  SESTON_HD void operator()(Index i) const {
    float own = 0;
    motion.forces.for_each_contact(
        i, [&](const auto& /*rule*/, const Contact& contact, float scaled) {
          own = std::max(own, std::abs(scaled) / motion.forces.field.scale * std::sqrt(contact.r2));
        });
    raise_to(strongest, own);

    MovingParticle particle = motion.load(i);
    if (own <= limit || motion.types[particle.type].inverse_mass == 0) return;
    const Double3 way = uniform_vector(motion.random(particle.id)) - Double3{0.5, 0.5, 0.5};
    particle.velocity = way * (motion.speed_limit / sqrt(squared(way)));
    motion.store(i, particle);
  }
};

}  // namespace seston
