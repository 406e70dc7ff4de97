// Keeps particles out of the walls.
#pragma once

#include "kernels/geometry/wall_rule.hpp"
#include "kernels/geometry/wall_view.hpp"
#include "kernels/particles/motion.hpp"
#include "kernels/potentials/wall_repulsion.hpp"

namespace seston {

struct Repulsion {
  WallView view;
  WallTable walls;
  const RepulsionRule* rules;  ///< For each type.

  /// If the walls' loads are wanted, they get the opposite of the step's kick.
  SESTON_HD_RARE Push on(const Motion& motion, Index i) const {
    const InFlight particle = motion.load(i);
    const RepulsionRule rule = rules[particle.type];
    Push push;
    if (motion.types[particle.type].inverse_mass == 0) return push;
    view.for_each_wall(particle.position, rule.cutoff(), [&](Index wall, const Float3& away) {
      const double d = root(squared(away.as<double>()));
      if (d < rule.closest() && !motion.clamps_speed)
        motion.forces.alarm.raise(FaultKind::too_close_to_wall, float(d * d), particle.id, wall);
      const double r = d + rule.distance;
      const auto [force_over_r, energy] = rule.potential(r * r);
      const Double3 force = away.as<double>() * (d > 0 ? force_over_r * r / d : 0);
      push = {push.force + force, push.energy + energy};
      walls.bear(wall, walls.box.point(particle.position), force * -motion.kick);
    });
    return push;
  }
};

}  // namespace seston
