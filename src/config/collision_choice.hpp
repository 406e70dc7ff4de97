// What `collision = "auto"` and `precision = "auto"` stand for. The fluid's cells must be resolved.
#pragma once

#include <string>

#include "seston/case.hpp"

namespace seston {

/// A bead's lattice radius depends on lambda, and so on dt if the collision is regularized. Between
/// these it falls from 1.2 to 1.0 cells, and outside them it would grow or shrink without bound.
inline constexpr double min_coupled_lambda = 1.5 * 0.005;
inline constexpr double max_bead_lambda = 0.25;

struct CollisionChoice {
  CollisionKind kind;
  double lambda;  ///< With TRT. It is the regularized collision's own where the choice changes.
  std::string reason;
};

CollisionChoice choose_collision(const Case& settings);

/// Needs the collision too.
Precision choose_precision(const Case& settings);

}  // namespace seston
