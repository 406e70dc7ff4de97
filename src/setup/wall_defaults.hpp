// Settles what a case leaves open about its walls.
#pragma once

#include <string>

#include "seston/case.hpp"

namespace seston {

bool has_walls(const Case& settings);

/// What `collision = "auto"` stands for. The fluid's cells must be resolved.
struct CollisionChoice {
  CollisionKind kind;
  std::string reason;
};
CollisionChoice choose_collision(const Case& settings);

/// Gives every type its wall distance and epsilon, if there are walls. Masses must be resolved.
void resolve_repulsion(Case& settings);

}  // namespace seston
