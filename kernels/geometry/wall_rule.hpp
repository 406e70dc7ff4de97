// How a wall moves, and the sums of what pushes on it. All is in the engine's units.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/geometry/shapes.hpp"
#include "kernels/particles/space.hpp"

namespace seston {

/// An outlet reads so many layers of nodes.
inline constexpr int outlet_depth = 4;

struct WallRule {
  Double3 center;
  Double3 velocity;
  Double3 angular_velocity;
  double outlet_excess;  ///< The density less one that an outlet holds.
  int outlet_axis;       ///< Negative for any other wall.
  bool is_closed_face;

  /// The steps of a moving solid add and take mass, which cancels only on a whole surface. Each of
  /// its patches takes this much off again.
  double surplus = 0;

  /// An outlet passes the shear stress on only if walls border it. Otherwise nothing would hold the
  /// fluid back from sliding along it.
  bool passes_shear = false;
};

/// A force and its torque.
struct Load {
  static constexpr std::size_t term_count = 6;
  std::array<ExactSum, term_count> sums{};

  SESTON_HD void add(const Double3& arm, const Double3& force) {
    const Double3 torque = cross(arm, force);
    add_each(sums, std::array{force.x, force.y, force.z, torque.x, torque.y, torque.z});
  }
};

struct WallTable {
  const WallRule* rules;
  Load* loads;  ///< Of the step that is being taken, or null if no one will ask for them.
  PeriodicBox box;

  /// To a point from the nearest periodic image of a wall's centre.
  SESTON_HD Double3 arm(Index wall, const Double3& point) const {
    return box.nearest(point - rules[wall].center);
  }

  SESTON_HD Double3 velocity(Index wall, const Double3& point) const {
    return rules[wall].velocity + cross(rules[wall].angular_velocity, arm(wall, point));
  }

  SESTON_HD void bear(Index wall, const Load& load) const {
    for (std::size_t k = 0; k < Load::term_count; ++k)
      load.sums[k].add_to_shared(loads[wall].sums[k]);
  }

  SESTON_HD void bear(Index wall, const Double3& point, const Double3& force) const {
    if (loads == nullptr) return;
    Load load;
    load.add(arm(wall, point), force);
    bear(wall, load);
  }
};

}  // namespace seston
