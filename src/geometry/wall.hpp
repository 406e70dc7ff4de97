// A solid or a closed face of the box: its name, motion and pressure. In the engine's units.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/walls/shapes.hpp"
#include "kernels/walls/wall_motion.hpp"

namespace seston {

struct Wall {
  std::string name;
  WallMotion motion;
  std::optional<int> face{};         ///< Its index in `face_names`, if it is a face.
  std::optional<double> pressure{};  ///< Of an outlet, above that of the fluid at rest.

  /// An inlet or an outlet.
  bool is_open() const { return face && (pressure || motion.velocity[*face / 2] != 0); }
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
