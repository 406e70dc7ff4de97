// What `collision = "auto"` and `precision = "auto"` stand for. The fluid's cells must be resolved.
#pragma once

#include <string>

#include "seston/case.hpp"

namespace seston {

struct CollisionChoice {
  CollisionKind kind;
  double lambda;  ///< With TRT. It is the regularized collision's own where the choice changes.
  std::string reason;
};

CollisionChoice choose_collision(const Case& settings);

/// Needs the collision too.
Precision choose_precision(const Case& settings);

}  // namespace seston
