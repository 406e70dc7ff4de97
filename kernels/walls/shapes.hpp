// Convex shapes: how far a point is from each, and where a segment runs through it.
//
// All is in double precision, so that it is as accurate in a large box as in a small one.
#pragma once

#include <limits>

#include "kernels/core/portable.hpp"

namespace seston {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The normal is a unit vector that points out of the solid.
struct HalfSpace {
  Double3 point, normal;
};

struct Ball {
  Double3 center;
  double radius;
};

/// A cylinder from center + low * axis to center + high * axis. Either end may be infinite.
struct Rod {
  Double3 center, axis;
  double radius, low, high;
};

/// An axis-aligned box. Any bound may be infinite.
struct Block {
  Double3 low, high;
};

struct Triangle {
  Double3 a, b, c;
};

/// A point lies at `outward * distance` from the nearest point of a surface.
struct Gap {
  double distance = infinity;  ///< Negative inside.
  Double3 outward{};
};

/// The part of a segment that is in a shape, in fractions of its length.
struct Chord {
  double enter = 0;
  double leave = 1;

  SESTON_HD bool exists() const { return enter <= leave; }
  SESTON_HD static Chord none() { return {infinity, -infinity}; }

  /// The part in which `start + fraction * rate` is from `low` to `high`.
  SESTON_HD Chord within(double start, double rate, double low, double high) const {
    if (rate == 0) return start >= low && start <= high ? *this : none();
    const double first = ((rate > 0 ? low : high) - start) / rate;
    const double last = ((rate > 0 ? high : low) - start) / rate;
    return {first > enter ? first : enter, last < leave ? last : leave};
  }
};

SESTON_HD double norm(const Double3& a) { return sqrt(dot(a, a)); }

SESTON_HD Gap gap_along(const Double3& vector) {
  const double length = norm(vector);
  return {length, length > 0 ? vector * (1 / length) : Double3{}};
}

/// The gap to the slab between `low` and `high` along a unit vector.
SESTON_HD Gap slab_gap(double at, double low, double high, const Double3& axis) {
  return low - at > at - high ? Gap{low - at, -axis} : Gap{at - high, axis};
}

/// The gap to the intersection of two shapes whose surfaces meet at right angles.
SESTON_HD Gap common_gap(const Gap& a, const Gap& b) {
  if (a.distance > 0 && b.distance > 0) {
    return gap_along(a.outward * a.distance + b.outward * b.distance);
  }
  return a.distance > b.distance ? a : b;
}

SESTON_HD Gap gap(const HalfSpace& half, const Double3& point) {
  return {dot(point - half.point, half.normal), half.normal};
}

SESTON_HD Chord chord(const HalfSpace& half, const Double3& from, const Double3& offset) {
  return Chord{}.within(gap(half, from).distance, dot(offset, half.normal), -infinity, 0);
}

SESTON_HD Gap gap(const Ball& ball, const Double3& point) {
  const Gap from_center = gap_along(point - ball.center);
  return {from_center.distance - ball.radius, from_center.outward};
}

SESTON_HD Chord chord(const Ball& ball, const Double3& from, const Double3& offset) {
  const Double3 arm = from - ball.center;
  const double excess = dot(arm, arm) - ball.radius * ball.radius;
  const double rate = dot(offset, offset);
  if (rate == 0) return excess <= 0 ? Chord{} : Chord::none();
  const double along = dot(arm, offset);
  const double discriminant = along * along - rate * excess;
  if (discriminant < 0) return Chord::none();
  return Chord{}.within(along, rate, -sqrt(discriminant), sqrt(discriminant));
}

SESTON_HD Double3 across(const Double3& vector, const Double3& axis) {
  return vector - axis * dot(vector, axis);
}

SESTON_HD Gap gap(const Rod& rod, const Double3& point) {
  const Double3 arm = point - rod.center;
  return common_gap(gap(Ball{{}, rod.radius}, across(arm, rod.axis)),
                    slab_gap(dot(arm, rod.axis), rod.low, rod.high, rod.axis));
}

SESTON_HD Chord chord(const Rod& rod, const Double3& from, const Double3& offset) {
  const Double3 arm = from - rod.center;
  return chord(Ball{{}, rod.radius}, across(arm, rod.axis), across(offset, rod.axis))
      .within(dot(arm, rod.axis), dot(offset, rod.axis), rod.low, rod.high);
}

SESTON_HD Gap gap(const Block& block, const Double3& point) {
  return common_gap(common_gap(slab_gap(point.x, block.low.x, block.high.x, {1, 0, 0}),
                               slab_gap(point.y, block.low.y, block.high.y, {0, 1, 0})),
                    slab_gap(point.z, block.low.z, block.high.z, {0, 0, 1}));
}

SESTON_HD Chord chord(const Block& block, const Double3& from, const Double3& offset) {
  return Chord{}
      .within(from.x, offset.x, block.low.x, block.high.x)
      .within(from.y, offset.y, block.low.y, block.high.y)
      .within(from.z, offset.z, block.low.z, block.high.z);
}

/// The point of the segment from `a` to `b` that is nearest to zero.
SESTON_HD Double3 nearest_on_edge(const Double3& a, const Double3& b) {
  const Double3 edge = b - a;
  const double along = -dot(a, edge);
  if (along <= 0) return a;
  return along >= dot(edge, edge) ? b : a + edge * (along / dot(edge, edge));
}

SESTON_HD Double3 shorter(const Double3& a, const Double3& b) {
  return dot(b, b) < dot(a, a) ? b : a;
}

SESTON_HD Gap gap(const Triangle& triangle, const Double3& point) {
  const Double3 a = point - triangle.a;
  const Double3 b = point - triangle.b;
  const Double3 c = point - triangle.c;
  const Double3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
  if (dot(cross(a, b - a), normal) > 0 && dot(cross(b, c - b), normal) > 0 &&
      dot(cross(c, a - c), normal) > 0) {
    return gap_along(normal * (dot(a, normal) / dot(normal, normal)));
  }
  return gap_along(
      shorter(shorter(nearest_on_edge(a, b), nearest_on_edge(b, c)), nearest_on_edge(c, a)));
}

/// The corners are projected along the segment. Neighbours then agree on the side of their common
/// edge, so nothing slips between them.
/// Woop, Benthin and Wald, J. Comput. Graph. Tech. 2, 65 (2013).
SESTON_HD Chord chord(const Triangle& triangle, const Double3& from, const Double3& offset) {
  const Double3 size = offset * offset;
  const int longest = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  const auto turned = [longest](const Double3& v) {
    return longest == 0 ? Double3{v.y, v.z, v.x} : longest == 1 ? Double3{v.z, v.x, v.y} : v;
  };
  const Double3 ray = turned(offset);
  const auto projected = [&](const Double3& corner) {
    const Double3 v = turned(corner - from);
    return Double3{v.x * ray.z - v.z * ray.x, v.y * ray.z - v.z * ray.y, v.z};
  };
  const Double3 a = projected(triangle.a);
  const Double3 b = projected(triangle.b);
  const Double3 c = projected(triangle.c);
  const Double3 weight{cross(b, c).z, cross(c, a).z, cross(a, b).z};
  const bool has_negative = weight.x < 0 || weight.y < 0 || weight.z < 0;
  const bool has_positive = weight.x > 0 || weight.y > 0 || weight.z > 0;
  if (has_negative == has_positive) return Chord::none();
  const double depth = dot(weight, {a.z, b.z, c.z}) / (weight.x + weight.y + weight.z);
  return Chord{}.within(0, ray.z, depth, depth);
}

}  // namespace seston
