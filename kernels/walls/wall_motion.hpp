// The rigid motion of a wall's surface, in the engine's units.
#pragma once

#include "kernels/core/space.hpp"

namespace seston {

struct WallMotion {
  Double3 center{};  ///< The wall turns about this point, and torques refer to it.
  Double3 velocity{};
  Double3 angular_velocity{};

  /// The lever arm of a point, from the nearest periodic image of the centre.
  SESTON_HD Double3 arm(const Double3& point, const PeriodicBox& box) const {
    return box.nearest(point - center);
  }

  SESTON_HD Double3 velocity_at(const Double3& point, const PeriodicBox& box) const {
    return velocity + cross(angular_velocity, arm(point, box));
  }
};

}  // namespace seston
