#include "src/config/coupling_iterations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/coupling/friction.hpp"

namespace seston {
namespace {

/// The rest is left for the fluid's own error.
double tolerance(const Model& model) { return 0.6 * model.fluid->limits.tolerance; }

/// The solver is a Chebyshev iteration for eigenvalues between `lowest` and 1. An error e in an
/// impulse is one of e times its midpoint factor in the temperature. Returns the lowest eigenvalue
/// for which that stays within the tolerance.
double lowest_eigenvalue(const Model& model, int iterations) {
  double own_factor = 1;
  for (const TypeParams& type : model.types)
    own_factor = std::max<double>(own_factor, midpoint_factor(type, 0));
  for (const BodySource& source : model.body_sources)
    own_factor = std::max(own_factor, source.own_factor);
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 24; ++halving) {
    const double lowest = (low + high) / 2;
    const double error = 1 / std::cosh(iterations * std::acosh((1 + lowest) / (1 - lowest)));
    (error * own_factor / lowest < tolerance(model) ? high : low) = lowest;
  }
  return high;
}

/// Means over a cell, for stencils of 2, 3 and 4 points: the sum of the squared weights, and the
/// overlap of two stencils, weighted by itself.
constexpr std::array self_overlap{0.296, 0.125, 0.0527};
constexpr std::array mutual_overlap{0.110, 0.047, 0.020};

/// The relative error of a temperature after one iteration. Each overlap of two stencils adds noise
/// to the fluid and takes some from slow particles. The factors are fits to ideal gases of 0.1 to 3
/// beads a node, with masses of 1 to 10 nodes, at lattice viscosities from 0.001 to 0.3.
/// tests/calibration/crowding.py repeats them, and computes the overlaps.
double temperature_error(const Model& model, const StencilOverlap& stencil_overlap) {
  const double overlap = mutual_overlap[model.fluid->stencil - 2];
  const double heating =
      overlap * stencil_overlap.overshoot_squared / (1 + stencil_overlap.overshoot);

  // Fixed particles have no temperature to get wrong, and nor have those without friction.
  const auto rate = [](const TypeParams& type) {
    const double value = type.friction * type.inverse_mass;
    return value > 0 ? value : 1;
  };
  const double slowest = rate(std::ranges::min(model.types, {}, rate));
  const double friction = std::ranges::max(model.types, {}, &TypeParams::friction).friction;
  const double cooling = std::max(0.35 / (1 + 10 * slowest), 0.9 * friction / (1 + 4 * slowest));
  return std::max(heating, cooling * overlap * stencil_overlap.overshoot);
}

/// One iteration is exact for what a sphere's beads do together. It cools the fluid's shortest
/// waves in the shell, by a part of what the beads' friction adds to their midpoint factor.
/// tests/calibration/crowding.py measures that at the limit.
bool suits_bodies(const Model& model, const StencilOverlap& stencil_overlap) {
  const auto is_light = [](const BodySource& source) {
    return source.rule.noise == 0 || source.rule.friction * source.rule.shell_response / 2 < 0.09;
  };
  return std::abs(stencil_overlap.rigid_overshoot) < 2 * tolerance(model) &&
         std::ranges::all_of(model.body_sources, is_light);
}

/// The part of its slip that the strongest friction takes off through the fluid, in one step.
double own_overshoot(const Model& model) {
  return std::ranges::max(model.types, {}, &TypeParams::friction).friction *
         self_overlap[model.fluid->stencil - 2];
}

/// One iteration leaves half of the neighbours' impulses out of the flow that a particle feels.
/// This is that part of its drift, which is its slip and its own flow at a lattice radius of about
/// a cell.
double slip_error(const Model& model, const StencilOverlap& stencil_overlap) {
  if (!model.has_drifting_particles()) return 0;
  const double friction = std::ranges::max(model.types, {}, &TypeParams::friction).friction;
  const double own_flow = friction / (6 * std::numbers::pi * model.fluid->viscosities.shear);
  return stencil_overlap.overshoot / 2 / (1 + own_flow);
}

}  // namespace

// A tail that lies on its swimmer would change the slip by half of the overshoot.
bool splits_tails(const Model& model) { return own_overshoot(model) / 2 > 0.01; }

int iterations_needed(const Model& model, const StencilOverlap& stencil_overlap) {
  // One pass is stable up to a condition number of 2, of which a tenth is kept in reserve. Each
  // particle on one spot adds half of its overshoot to that, and four may meet between two
  // censuses.
  const double meeting = own_overshoot(model);
  if (meeting < 0.5 && stencil_overlap.condition < 1.8 &&
      temperature_error(model, stencil_overlap) < tolerance(model) &&
      slip_error(model, stencil_overlap) < 0.02 && suits_bodies(model, stencil_overlap))
    return 1;

  const double condition =
      1 + 1.25 * (stencil_overlap.condition - 1);  // room for the next 500 steps
  int iterations = 2;
  while (iterations <= max_iterations && lowest_eigenvalue(model, iterations) * condition > 1)
    ++iterations;
  return iterations;
}

int iterations_if_uniform(const Model& model) {
  if (model.particle_count == 1) return 1;
  const auto own = float(self_overlap[model.fluid->stencil - 2]);
  const auto others = float(double(model.particle_count) / volume_of(model.box));
  const TypeParams type = std::ranges::max(model.types, {}, &TypeParams::friction);
  const double overshoot = type.friction * others / midpoint_factor(type, own);
  double condition = midpoint_factor(type, own + others) / midpoint_factor(type, 0);
  for (const BodySource& source : model.body_sources)
    condition = std::max(condition, 1.0 + source.rule.friction * source.rule.shell_response / 2);
  return iterations_needed(model, {overshoot, overshoot * overshoot, 0, condition});
}

std::vector<float> relaxations(const Model& model, int iterations) {
  if (iterations == 1) return {1};
  const double lowest = lowest_eigenvalue(model, iterations);
  std::vector<double> roots(iterations);
  for (int k = 0; k < iterations; ++k)
    roots[k] =
        (1 + lowest + (1 - lowest) * std::cos(std::numbers::pi * (k + 0.5) / iterations)) / 2;

  // In Leja's order, each root is the furthest from those before it, which keeps the sums small.
  for (auto next = roots.begin() + 1; next != roots.end(); ++next) {
    std::iter_swap(next, std::ranges::max_element(next, roots.end(), {}, [&](double root) {
                     double distance = root;
                     for (auto used = roots.begin(); used != next; ++used)
                       distance *= std::abs(root - *used);
                     return distance;
                   }));
  }
  std::vector<float> factors(iterations);
  std::ranges::transform(roots, factors.begin(), [](double root) { return float(1 / root); });
  return factors;
}

}  // namespace seston
