// Lees-Edwards boundaries, J. Phys. C 5, 1921 (1972): the image above the box slides along x.
//
// Particles and nodes are stored in the frame of their own box, so no bit depends on which rank
// holds them. The image above is on side 1 and the one below on side -1. Its offset and velocity
// are added when its data is read.
#pragma once

#include "kernels/core/space.hpp"

namespace seston {

/// The offset of the image above during one step.
struct ShearStep {
  bool is_on = false;
  double velocity = 0;  ///< Of the image above.

  /// The offset is `whole_boxes`, which changes only when the lists are rebuilt, plus a remainder.
  /// `start`, `middle` and `end` are the remainder at those times of the step.
  int whole_boxes = 0;
  std::int64_t start = 0;  ///< In fixed point, rounded to a compact position's resolution.
  std::int64_t middle = 0;
  std::int64_t end = 0;
  int cells = 0;             ///< The remainder in whole cells, for the fluid.
  double since_rebuild = 0;  ///< The offset's growth from the last rebuild to the step's end.

  SESTON_HD static int side(const FixedPosition& position) { return crossings(position).y; }

  /// A position in the frame of side 0.
  SESTON_HD static FixedPosition slid(const FixedPosition& position, std::int64_t slide) {
    return {position.x + side(position) * slide, position.y, position.z};
  }

  /// The linear profile, which is at rest in the middle of the box.
  SESTON_HD Double3 flow_at(const FixedPosition& position) const {
    return {(double(inside_box(position).y) * (1.0 / box_ticks) - 0.5) * velocity, 0, 0};
  }

  /// Converts a particle that has moved up by `sides` boxes to the frame of its new box.
  SESTON_HD void cross_boundary(int sides, std::int64_t slide, FixedPosition& position,
                                Double3& motion, Int3& image) const {
    position.x -= sides * slide;
    motion.x -= sides * velocity;
    image.x -= sides * whole_boxes;
  }
};

/// Unwraps a position with its image flags. The result counts from the box's origin.
struct Unwrapping {
  Double3 box;
  double slide = 0;  ///< The whole Lees-Edwards offset.

  SESTON_HD Double3 operator()(const FixedPosition& ticks, const Int3& boxes) const {
    Double3 point = (ticks.as<double>() / double{box_ticks} + boxes.as<double>()) * box;
    point.x += boxes.y * slide;
    return point;
  }
};

}  // namespace seston
