// The repulsions that a case need not give: from walls, and between spheres.
#pragma once

#include "src/setup/resolve.hpp"

namespace seston {

/// Adds a pair for each two types of spheres that have none, and gives every type its wall distance
/// and epsilon if there are walls. Masses and frictions must be resolved.
void resolve_repulsions(ResolvedCase& resolved);

}  // namespace seston
