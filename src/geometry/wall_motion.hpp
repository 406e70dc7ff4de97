// Solids stay where they are, so their surfaces may only move along themselves.
#pragma once

#include "src/geometry/solid_parts.hpp"
#include "src/geometry/wall.hpp"

namespace seston {

/// Throws InputError if the motion would carry the solid elsewhere. The steps of a voxel image do
/// not tell, so that may have any motion.
void require_motion_in_place(const Case& settings, const SolidSettings& solid, const Wall& wall,
                             const SolidParts& made, const UnitCell& domain);

}  // namespace seston
