// The number of iterations that implicit coupling needs, and their relaxation factors.
#pragma once

#include <vector>

#include "src/config/model.hpp"

namespace seston {

/// As kernels/coupling/implicit_coupling.hpp measures it.
struct StencilOverlap {
  double overshoot;  ///< The mean fraction of a particle's slip that its neighbours remove too.
  double overshoot_squared;
  double rigid_overshoot;  ///< The relative error of a body's temperature after one iteration.
  double condition;        ///< A bound on the midpoint system's condition number.
};

inline constexpr int max_iterations = 64;

/// The overlap of the stencils is measured again after this many steps.
inline constexpr int overlap_period = 500;

/// Whether a particle that felt the whole impulse of a swimmer's tail, and not half of it as the
/// midpoint rule asks, could get a speed that is 1% off.
bool splits_tails(const Model& model);

/// Enough to keep temperatures within 0.6 of the tolerance, and a driven crowd's slip within 2%. It
/// may be more than `max_iterations`.
int iterations_needed(const Model& model, const StencilOverlap& stencil_overlap);

/// iterations_needed() for particles that are spread evenly over the box.
int iterations_if_uniform(const Model& model);

/// The relaxation factor of each iteration.
std::vector<float> relaxations(const Model& model, int iterations);

}  // namespace seston
