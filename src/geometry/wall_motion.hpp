// Solids stay where they are, so their surfaces may only move along themselves.
#pragma once

#include "src/geometry/solid_parts.hpp"
#include "src/geometry/wall.hpp"

namespace seston {

/// Throws InputError unless the motion is tangential to the surface. A voxel image has no smooth
/// surface to check, so any motion is accepted.
void require_motion_in_place(const Case& settings, const SolidSettings& solid,
                             const WallMotion& wall, const SolidParts& made,
                             const UnitCell& domain);

}  // namespace seston
