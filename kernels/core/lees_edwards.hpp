// Lees-Edwards boundaries, J. Phys. C 5, 1921 (1972): the image above the box slides along x.
//
// Everything is stored as it is in its own box, so that no bit depends on which rank holds it. What
// lies beyond the plane is on side 1 (above) or -1, and is slid and boosted when it is looked at.
#pragma once

#include "kernels/core/space.hpp"

namespace seston {

/// The sliding during one step.
struct ShearStep {
  bool is_on = false;
  double velocity = 0;  ///< Of the image above.

  /// It has slid by these whole boxes, which change only when the lists are rebuilt, and the rest.
  int whole_boxes = 0;
  std::int64_t start = 0;  ///< In ticks, and whole numbers of a site's last bit.
  std::int64_t middle = 0;
  std::int64_t end = 0;
  int cells = 0;             ///< For the fluid it is rounded to the nearest cell.
  double since_rebuild = 0;  ///< How far it has slid by the step's end.

  SESTON_HD static int side(const FixedPosition& position) { return crossings(position).y; }

  /// Where a position lies among those on side 0.
  SESTON_HD static FixedPosition slid(const FixedPosition& position, std::int64_t slide) {
    return {position.x + side(position) * slide, position.y, position.z};
  }

  /// The linear profile, which is at rest in the middle of the box.
  SESTON_HD Double3 flow_at(const FixedPosition& position) const {
    return {(double(inside_box(position).y) * (1.0 / box_ticks) - 0.5) * velocity, 0, 0};
  }

  /// Gives what has gone up by `sides` the coordinates of its new box.
  SESTON_HD void cross_boundary(int sides, std::int64_t slide, FixedPosition& position,
                                Double3& motion, Int3& image) const {
    position.x -= sides * slide;
    motion.x -= sides * velocity;
    image.x -= sides * whole_boxes;
  }
};

/// Turns a position and its image into a point that moves without jumps, from the box's origin.
struct Unwrapping {
  Double3 box;
  double slide = 0;  ///< With all its laps.

  SESTON_HD Double3 operator()(const FixedPosition& ticks, const Int3& boxes) const {
    Double3 point = (ticks.as<double>() / double{box_ticks} + boxes.as<double>()) * box;
    point.x += boxes.y * slide;
    return point;
  }
};

}  // namespace seston
