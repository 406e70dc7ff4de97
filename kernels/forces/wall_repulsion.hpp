// The force term that keeps particles out of the walls.
//
// At a distance d from a wall, a particle has the WCA energy of r = d + wall_distance, with
// sigma = 2 wall_distance.
#pragma once

#include "kernels/bodies/body.hpp"
#include "kernels/forces/force_term.hpp"
#include "kernels/walls/wall_table.hpp"
#include "kernels/walls/wall_view.hpp"

namespace seston {

struct RepulsionParams {
  LennardJones potential{};
  float distance = 0;

  SESTON_HD float cutoff() const { return 1.2449241F * distance; }  // 2^(7/6) - 1

  /// No particle may come closer to a wall, or move further in one step, so none can cross a wall.
  SESTON_HD float closest() const { return distance / 2; }
};

/// The repulsion at a distance `gap` from a surface. It points along `away`, of length `length`.
SESTON_HD ForceAndEnergy repel(const RepulsionParams& repulsion, const Double3& away, double length,
                               double gap) {
  const double r = gap + repulsion.distance;
  const auto [force_over_r, energy] = repulsion.potential(r * r);
  return {away * (length > 0 ? force_over_r * r / length : 0), energy};
}

struct WallRepulsion {
  static constexpr bool acts_on_shells = true;
  WallView view;
  WallTable walls;
  const RepulsionParams* params;  ///< For each type.
  const BodyParams* bodies;       ///< Null without rigid spheres.

  SESTON_HD bool is_on() const { return params != nullptr; }

  /// If the forces on the walls are being summed, they get the opposite of the step's kick.
  SESTON_HD ForceAndEnergy on(const Motion& motion, Index i) const {
    return view.is_near(motion.forces.particles.position[i]) ? near_walls(motion, i)
                                                             : ForceAndEnergy{};
  }

  /// The virial leaves out external forces.
  SESTON_HD void add_virial(const Motion&, Index, VirialSums&) const {}

 private:
  SESTON_HD_RARE ForceAndEnergy near_walls(const Motion& motion, Index i) const {
    // A sphere's bead counts as further from the walls than it is, by this inset.
    const std::int32_t body = bodies != nullptr ? motion.forces.particles.body_of(i) : 0;
    const float inset = body != 0 ? bodies[body - 1].wall_inset : 0;
    const MovingParticle particle = motion.load(i);
    const RepulsionParams repulsion = params[particle.type];
    ForceAndEnergy sum;
    if (motion.types[particle.type].inverse_mass == 0) return sum;
    const float range = repulsion.cutoff() - inset;
    view.for_each_wall(particle.position, range, [&](Index wall, const Float3& away) {
      const double d = sqrt(squared(away.as<double>()));
      if (d + inset < repulsion.closest() && !motion.clamps_speed)
        motion.forces.flags.raise(FaultKind::too_close_to_wall, float(d * d), particle.id, wall);
      const auto [force, energy] = repel(repulsion, away.as<double>(), d, d + inset);
      sum = {sum.force + force, sum.energy + energy};
      walls.add_force(wall, walls.box.point(particle.position), force * -motion.kick);
    });
    return sum;
  }
};

}  // namespace seston
