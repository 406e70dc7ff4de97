// The walls' parameters, and the sums of the forces on them. In the engine's units.
#pragma once

#include "kernels/core/exact_sum.hpp"
#include "kernels/fluid/velocities.hpp"
#include "kernels/walls/shapes.hpp"
#include "kernels/walls/wall_motion.hpp"

namespace seston {

/// A face of the box at which the pressure is given.
struct Outlet {
  int axis = -1;      ///< Negative for any other wall.
  double excess = 0;  ///< The prescribed density, minus one.
  /// The axes along which walls bound it. There the flow leaves at right angles and keeps its shear
  /// stress, as in a long channel. Along the others the fluid may slide.
  Vec3<bool> is_bounded{};

  /// The part of a link through the outlet that runs along it.
  SESTON_HD Int3 sideways(Int3 link) const {
    link[axis] = 0;
    return link;
  }

  /// `word` is the node's link mask.
  SESTON_HD bool is_blocked_sideways(std::uint32_t word, const Int3& link) const {
    const Int3 step = sideways(link);
    for (int a = 0; a < 3; ++a)
      if (step[a] != 0) return (word >> (x_p + 2 * a + (step[a] < 0 ? 1 : 0)) & 1) != 0;
    return false;
  }

  /// Whether what comes in along a link is the mirror image of what the neighbour sends out.
  SESTON_HD bool mirrors(std::uint32_t word, const Int3& link) const {
    return sideways(link) * is_bounded.as<int>() != Int3{} && !is_blocked_sideways(word, link);
  }
};

struct WallParams {
  WallMotion motion;
  Outlet outlet{};
  bool is_closed_face;
  double inflow;  ///< The speed of an inlet into the box. It is negative where the fluid leaves.

  /// Bounce-back at a moving staircase surface adds and removes mass, which cancels only over a
  /// closed surface. This is the net gain per patch and step, which is subtracted again.
  double mass_gain = 0;
};

/// A force and its torque.
struct ForceSum {
  static constexpr std::size_t term_count = 6;
  std::array<ExactSum, term_count> sums{};

  SESTON_HD void add(const Double3& arm, const Double3& force) {
    const Double3 torque = cross(arm, force);
    add_each(sums, std::array{force.x, force.y, force.z, torque.x, torque.y, torque.z});
  }
};

struct WallTable {
  const WallParams* rules;
  ForceSum* loads;  ///< Null unless this step sums the forces on the walls.
  PeriodicBox box;

  SESTON_HD void add_force(Index wall, const ForceSum& load) const {
    for (std::size_t k = 0; k < ForceSum::term_count; ++k)
      load.sums[k].add_to_shared(loads[wall].sums[k]);
  }

  SESTON_HD void add_force(Index wall, const Double3& point, const Double3& force) const {
    if (loads == nullptr) return;
    ForceSum load;
    load.add(rules[wall].motion.arm(point, box), force);
    add_force(wall, load);
  }
};

}  // namespace seston
