// The motion of one rigid body.
#pragma once

#include "kernels/shear.hpp"
#include "kernels/symmetric.hpp"

namespace seston {

/// With `sign` -1, turns back.
SESTON_HD Double3 rotate(const Quaternion& q, const Double3& v, double sign = 1) {
  const Double3 axis = Double3{q[1], q[2], q[3]} * sign;
  return v + cross(axis, cross(axis, v) + v * q[0]) * 2;
}

/// Turned further by a small angle about an axis of the box.
SESTON_HD Quaternion turned(const Quaternion& q, const Double3& angle) {
  const Double3 half = angle * (0.5 + squared(angle) / 24);  // the tangent of half the angle
  const Double3 axis{q[1], q[2], q[3]};
  const double real = q[0] - dot(half, axis);
  const Double3 rest = axis + half * q[0] + cross(half, axis);
  const double scale = 1 / root(fma(real, real, squared(rest)));
  return {real * scale, rest.x * scale, rest.y * scale, rest.z * scale};
}

SESTON_HD Double3 spin_of(const BodyState& body, const Quaternion& orientation) {
  return rotate(orientation, solve(body.inertia, rotate(orientation, body.angular_momentum, -1)));
}

SESTON_HD Double3 momentum_of_spin(const BodyState& body, const Double3& spin) {
  return rotate(body.orientation, times(body.inertia, rotate(body.orientation, spin, -1)));
}

/// Moves a body freely, and turns it by the midpoint rule. `slide` is that at the end.
SESTON_HD void drift(BodyState& body, double time, const Space& space, const Shear& shear,
                     std::int64_t slide) {
  const Quaternion halfway = turned(body.orientation, spin_of(body, body.orientation) * (time / 2));
  body.orientation = turned(body.orientation, spin_of(body, halfway) * time);
  body.position += space.ticks(body.velocity * time);
  shear.hand_over(Shear::side(body.position), slide, body.position, body.velocity, body.image);
  body.image += crossings(body.position);
  body.position = inside_box(body.position);
}

/// What a body's beads need of it.
struct Pose {
  Ticks position;
  Double3 velocity;
  Double3 spin;
  Quaternion orientation;
  Double3 velocity_change;  ///< In the last pass of friction.
  Double3 spin_change;

  SESTON_HD static Pose of(const BodyState& body) {
    return {body.position, body.velocity, spin_of(body, body.orientation), body.orientation};
  }
};

/// What the case says about a body.
struct BodyRule {
  Double3 force;
  Double3 torque;
  bool is_shell;  ///< The rest is for a sphere's beads. Those of a molecule go by their types.
  float friction;
  float noise;
  float crowd;  ///< The slip that a unit impulse from each bead makes at one of them.
};

}  // namespace seston
