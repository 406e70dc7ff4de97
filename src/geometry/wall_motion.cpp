#include "src/geometry/wall_motion.hpp"

#include <fmt/format.h>

namespace seston {
namespace {

/// Each function says whether a shape is left in place, given the leeway of directions that are
/// typed with a few digits.
struct Motion {
  const WallMotion& wall;
  const UnitCell& domain;

  static bool is_small(double part, double whole) { return std::abs(part) <= 1e-3 * whole; }

  Double3 velocity_at(const Double3& point) const { return wall.velocity_at(point, {}); }
  double speed(double arm) const { return norm(wall.velocity) + norm(wall.angular_velocity) * arm; }

  bool turns_about(const Double3& axis) const {
    return is_small(norm(across(wall.angular_velocity, axis)), norm(wall.angular_velocity));
  }

  bool keeps(const HalfSpace& plane) const {
    return turns_about(plane.normal) &&
           is_small(dot(wall.velocity, plane.normal), norm(wall.velocity));
  }

  bool keeps(const Ball& ball) const {
    return is_small(norm(velocity_at(ball.center)), speed(ball.radius));
  }

  /// Ends beyond the closed faces may move.
  bool keeps(const Rod& rod) const {
    for (const double end : {rod.low, rod.high}) {
      if (std::isinf(end)) continue;
      const Double3 point = rod.center + rod.axis * end;
      bool is_beyond = false;
      for (int a = 0; a < 3; ++a) {
        is_beyond |=
            !domain.periodic[a] && rod.axis[a] != 0 && (point[a] < 0 || point[a] > domain.box[a]);
      }
      if (!is_beyond && !keeps(HalfSpace{point, rod.axis})) return false;
    }
    return turns_about(rod.axis) &&
           is_small(norm(across(velocity_at(rod.center), rod.axis)), speed(rod.radius));
  }

  bool keeps(const Block& block) const {
    for (int a = 0; a < 3; ++a) {
      const bool has_side = std::isfinite(block.low[a]) || std::isfinite(block.high[a]);
      if (has_side && !keeps(HalfSpace{{}, unit_vector(a)})) return false;
    }
    return true;
  }

  static bool keeps(const Triangle& /*triangle*/) { return true; }
  static bool keeps(const VoxelImage* /*image*/) { return true; }

  /// Facets only approximate a round body, so a mesh may push a little of what it drags.
  bool keeps_mesh(const SolidParts& made) const {
    double pushed = 0;
    double moved = 0;
    for (const SolidParts::Part& part : made.parts) {
      const auto& [a, b, c] = std::get<Triangle>(part.shape);
      const Double3 area = cross(b - a, c - a);
      const Double3 velocity = velocity_at((a + b + c) / 3);
      pushed += std::abs(dot(velocity, area));
      moved += norm(velocity) * norm(area);
    }
    return pushed <= 0.15 * moved;
  }
};

}  // namespace

void require_motion_in_place(const Case& settings, const SolidSettings& solid,
                             const WallMotion& wall, const SolidParts& made,
                             const UnitCell& domain) {
  const Motion motion{wall, domain};
  if (motion.speed(1) == 0) return;
  const auto is_kept = [&](const SolidParts::Part& part) {
    return std::visit([&](const auto& shape) { return motion.keeps(shape); }, part.shape);
  };
  if (made.filling.mesh ? motion.keeps_mesh(made) : std::ranges::all_of(made.parts, is_kept))
    return;
  throw settings.error(
      fmt::format("solids.{}.{}", solid.name,
                  solid.velocity != Double3{} ? "velocity" : "angular_velocity"),
      "this would move the solid's surface across itself, but solids stay in place: a plane may "
      "slide, a sphere may spin, and a cylinder may spin or slide along its axis. For an inlet, "
      "give a face of the box a velocity");
}

}  // namespace seston
