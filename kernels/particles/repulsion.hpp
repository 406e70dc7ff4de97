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
  const RepulsionRule* rules;
  Motion motion;

  struct Push {
    Double3 force{};
    double energy = 0;
  };

  /// If the walls' loads are wanted, they get the opposite of the step's kick.
  SESTON_HD_RARE Push on(const Ticks& position, Index type, ParticleId id) const {
    const RepulsionRule rule = rules[type];
    Push push;
    view.for_each_wall(position, rule.cutoff(), [&](Index wall, const Float3& away) {
      const double d = root(squared(away.as<double>()));
      if (d < rule.closest() && !motion.clamps_speed)
        motion.forces.alarm.raise(FaultKind::too_close_to_wall, float(d * d), id, wall);
      const double r = d + rule.distance;
      const auto [force_over_r, energy] = rule.potential(r * r);
      const Double3 force = away.as<double>() * (d > 0 ? force_over_r * r / d : 0);
      push = {push.force + force, push.energy + energy};
      walls.bear(wall, walls.point(position), force * -motion.kick);
    });
    return push;
  }

  SESTON_HD Double3 kicked(const Double3& velocity, const Ticks& position, Index type,
                           ParticleId id) const {
    return fma(on(position, type, id).force, motion.kick * motion.types[type].inverse_mass,
               velocity);
  }
};

/// Gives the walls' part of a step's kick, before the other forces'.
struct RepelParticles {
  Repulsion repulsion;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = repulsion.motion.forces.particles;
    if (!repulsion.view.is_near(particles.position[i])) return;
    const InFlight particle = repulsion.motion.load(i);
    particles.velocity.set(
        i, repulsion.kicked(particle.velocity, particle.position, particle.type, particle.id));
  }
};

/// The same for exported particles.
struct RepelStates {
  Repulsion repulsion;
  ParticleState* states;

  SESTON_HD void operator()(Index k) const {
    ParticleState& state = states[k];
    if (repulsion.view.is_near(state.position))
      state.velocity = repulsion.kicked(state.velocity, state.position, state.type, state.id);
  }
};

/// The energy, and the momentum of the kick that is still to come.
struct RepulsionTotals {
  static constexpr std::size_t term_count = 4;
  Repulsion repulsion;

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const InFlight particle = repulsion.motion.load(i);
    if (!repulsion.view.is_near(particle.position)) return {};
    const auto [force, energy] = repulsion.on(particle.position, particle.type, particle.id);
    const Double3 kick = force * repulsion.motion.kick;
    return {kick.x, kick.y, kick.z, energy};
  }
};

}  // namespace seston
