// A solid or a closed face of the box, as far as it is not geometry. All is in the engine's units.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kernels/geometry/shapes.hpp"

namespace seston {

struct Wall {
  std::string name;
  Double3 center{};  ///< It turns about this point, and torques refer to it.
  Double3 velocity{};
  Double3 angular_velocity{};
  std::optional<int> face;         ///< Its place in `face_names`, if it is one.
  std::optional<double> pressure;  ///< Of an outlet, above that of the fluid at rest.

  /// An inlet or an outlet.
  bool is_open() const { return face && (pressure || velocity[*face / 2] != 0); }

  /// At the end of an arm from its centre.
  Double3 velocity_at(const Double3& arm) const { return velocity + cross(angular_velocity, arm); }
};

using WallNumber = std::uint16_t;
inline constexpr WallNumber no_wall = 0xFFFF;

}  // namespace seston
