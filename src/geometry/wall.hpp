// A solid or a closed face of the box: its name, motion and pressure. In the engine's units.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/walls/shapes.hpp"

namespace seston {

struct Wall {
  std::string name;
  Double3 center{};  ///< It turns about this point, and torques refer to it.
  Double3 velocity{};
  Double3 angular_velocity{};
  std::optional<int> face;         ///< Its index in `face_names`, if it is a face.
  std::optional<double> pressure;  ///< Of an outlet, above that of the fluid at rest.

  /// An inlet or an outlet.
  bool is_open() const { return face && (pressure || velocity[*face / 2] != 0); }

  /// At the end of an arm from its centre.
  Double3 velocity_at(const Double3& arm) const { return velocity + cross(angular_velocity, arm); }
};

using WallNumber = std::uint16_t;
inline constexpr WallNumber no_wall = 0xFFFF;

/// The axis across the walls, if they are just two closed faces.
inline std::optional<int> slit_axis(const std::vector<Wall>& walls) {
  const auto is_closed_face = [](const Wall& wall) { return wall.face && !wall.is_open(); };
  if (walls.size() != 2 || !is_closed_face(walls[0]) || !is_closed_face(walls[1])) return {};
  return *walls[0].face / 2;
}

}  // namespace seston
