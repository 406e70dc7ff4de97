// The motion of one rigid body.
#pragma once

#include "kernels/core/lees_edwards.hpp"
#include "seston/math.hpp"

namespace seston {

/// Rotates `v` by `q`, or by the inverse of `q` if `sign` is -1.
SESTON_HD Double3 rotate(const Quaternion& q, const Double3& v, double sign = 1) {
  const Double3 axis = Double3{q[1], q[2], q[3]} * sign;
  return v + cross(axis, cross(axis, v) + v * q[0]) * 2;
}

/// `q` followed by a rotation. `angle` is a rotation vector in the frame of the box.
SESTON_HD Quaternion turned(const Quaternion& q, const Double3& angle) {
  const double size = sqrt(squared(angle));
  if (size == 0) return q;
  const double half_in_turns = size * (std::numbers::inv_pi / 4);
  const double cosine = cosine_of_turns(half_in_turns);
  const Double3 sine = angle * (sine_of_turns(half_in_turns) / size);
  const Double3 axis{q[1], q[2], q[3]};
  const double real = cosine * q[0] - dot(sine, axis);
  const Double3 rest = axis * cosine + sine * q[0] + cross(sine, axis);
  const double scale = 1 / sqrt(fma(real, real, squared(rest)));
  return {real * scale, rest.x * scale, rest.y * scale, rest.z * scale};
}

SESTON_HD Double3 spin_of(const BodyState& body) {
  const Double3 own = rotate(body.orientation, body.angular_momentum, -1);
  return rotate(body.orientation,
                {own.x / body.inertia.x, own.y / body.inertia.y, own.z / body.inertia.z});
}

SESTON_HD Double3 momentum_of_spin(const BodyState& body, const Double3& spin) {
  return rotate(body.orientation, body.inertia * rotate(body.orientation, spin, -1));
}

/// A free body turns about its angular momentum as a sphere with its middle moment of inertia
/// would, and the rest of the way about its other two axes. Each part is exact, so a slender body
/// may spin about its length by any angle in a step.
SESTON_HD void turn_freely(BodyState& body, double time) {
  const Double3 about_momentum = body.angular_momentum * (time / body.inertia.y);
  body.orientation = turned(body.orientation, about_momentum);
  for (int part = 0; part < 3; ++part) {
    const bool is_x = part == 1;
    const double excess = 1 / (is_x ? body.inertia.x : body.inertia.z) - 1 / body.inertia.y;
    if (excess == 0) continue;
    const Double3 axis = rotate(body.orientation, is_x ? Double3{1, 0, 0} : Double3{0, 0, 1});
    body.orientation = turned(body.orientation, axis * (dot(axis, body.angular_momentum) * excess *
                                                        (is_x ? time : time / 2)));
  }
}

/// Moves a body without forces. `slide` is the Lees-Edwards offset at the end of `time`.
SESTON_HD void drift(BodyState& body, double time, const Space& space, const ShearStep& shear,
                     std::int64_t slide) {
  turn_freely(body, time);
  body.position += space.ticks(body.velocity * time);
  shear.cross_boundary(ShearStep::side(body.position), slide, body.position, body.velocity,
                       body.image);
  body.image += crossings(body.position);
  body.position = inside_box(body.position);
}

/// The part of a body's state that its beads read.
struct Pose {
  FixedPosition position;
  Double3 velocity;
  Double3 spin;
  Quaternion orientation;
  Double3 velocity_change{};  ///< In the last iteration of friction.
  Double3 spin_change{};

  SESTON_HD static Pose of(const BodyState& body) {
    return {body.position, body.velocity, spin_of(body), body.orientation};
  }
};

/// What the case says about a body.
struct BodyParams {
  Double3 force{};
  Double3 torque{};
  bool is_shell;  ///< A sphere. The fields below are unused for a rigid molecule.
  float friction{};
  float noise{};
  float shell_response{};  ///< The slip that a unit impulse from each bead makes at one of them.
  float wall_inset{};      ///< Is added to a bead's distance from a wall.
  Index type{};
  double drive_count{};  ///< How many times the sphere feels its type's trap and oscillation.
};

}  // namespace seston
