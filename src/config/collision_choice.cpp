#include "src/config/collision_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/config/flow_estimate.hpp"
#include "src/config/fluid_limits.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

/// In cells. It is infinite in a periodic box.
double narrowest_slit(const Case& settings) {
  double gap = INFINITY;
  for (int a = 0; a < 3; ++a)
    if (!settings.box.periodic[a]) gap = std::min<double>(gap, (*settings.fluid->cells)[a]);
  return gap;
}

double expected_speed(const Case& settings) {
  const double speed = expected_flow(settings).speed / lattice_units(settings).velocity();
  return std::min(speed, mach_limit * std::sqrt(sound_speed_squared));
}

}  // namespace

CollisionChoice choose_collision(const Case& settings) {
  constexpr CollisionKind trt = CollisionKind::trt;
  if (!settings.solids.empty())
    return {trt, exact_lambda, "the flow past solids then does not depend on the time step"};
  LatticeFluid fluid(settings);
  const double viscosity = fluid.viscosities.shear;
  const bool has_beads = std::ranges::any_of(settings.particles, [](const ParticleSource& source) {
    return !std::holds_alternative<SphereSource>(source.kind);
  });
  // A larger lambda makes a sphere's shell larger, and that would keep it further from a wall.
  const bool is_bounded = has_beads || (has_spheres(settings) && has_walls(settings));
  if (viscosity > 1 && has_spheres(settings) && !is_bounded)
    return {trt, exact_lambda,
            "at this viscosity the regularized one would slip through the spheres"};

  CollisionChoice choice{CollisionKind::regularized, 1.5 * viscosity, "there are no walls"};
  const double for_particles =
      std::clamp(choice.lambda, settings.particles.empty() ? 0 : min_coupled_lambda,
                 is_bounded ? max_bead_lambda : INFINITY);
  if (for_particles != choice.lambda)
    choice = {trt, for_particles,
              "the particles' mobility would otherwise depend on the time step"};

  // The flow through a slit of H cells is off by 1.5 (16 lambda / 3 - 1) / H^2. As that grows from
  // 0.1% to 0.4%, beads get a lambda that goes over to the exact one, so that no mobility jumps.
  const double gap = narrowest_slit(settings);
  const double error = 1.5 * std::abs(choice.lambda / exact_lambda - 1) / (gap * gap);
  if (error > 1e-3) {
    const double kept = has_beads ? std::max(4e-3 - error, 0.0) / (3 * error) : 0;
    return {trt, exact_lambda + kept * (choice.lambda - exact_lambda),
            fmt::format("the regularized one would be {:.2g}% off in a gap of {} cells",
                        150 * std::abs(8 * viscosity - 1) / (gap * gap), gap)};
  }
  if (choice.kind == trt) return choice;

  fluid.viscosities = {viscosity, fluid.viscosities.bulk, false};
  if (fluid.needs_stabilizing(expected_speed(settings)))
    return {trt, choice.lambda, "the regularized one would be hot or unstable"};
  if (std::isfinite(gap)) choice.reason = "it places these walls to within 0.1% of the flow";
  return choice;
}

Precision choose_precision(const Case& settings) {
  SESTON_ASSERT(settings.fluid->collision);
  // A stress in 16 bits is rounded to 2^-10 of itself. The noise of one step must be seven times
  // that, or the rounding would shift the viscosity, and add more than 1 / (12 * 7^2) = 0.2% to
  // the temperature.
  const LatticeFluid fluid(settings);
  const double viscosity = fluid.viscosities.shear;
  const double stress = (viscosity + 1.0 / 6) * expected_speed(settings) / 2;
  const double kept = Collision<double>::eigenvalue(3 * viscosity);
  const bool hides_rounding = std::sqrt((1 - kept * kept) * fluid.kT / 3) > 7 * 0x1p-10 * stress;
  constexpr double min_kT = 1e-12;  // for the range of 16 bits
  return hides_rounding && fluid.kT > min_kT ? Precision::mixed : Precision::single;
}

}  // namespace seston
