// What `collision = "auto"` stands for.
#pragma once

#include <string>

#include "seston/case.hpp"

namespace seston {

struct CollisionChoice {
  CollisionKind kind;
  std::string reason;
};

/// The fluid's cells must be resolved.
CollisionChoice choose_collision(const Case& settings);

}  // namespace seston
