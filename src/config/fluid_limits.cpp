#include "src/config/fluid_limits.hpp"

#include <algorithm>
#include <cmath>

namespace seston {

Units lattice_units(const Case& settings) {
  SESTON_ASSERT(settings.fluid->cells);
  const FluidSettings& fluid = *settings.fluid;
  const double spacing = lattice_spacing(settings);
  return {spacing, settings.run.dt * fluid.substeps, fluid.density * spacing * spacing * spacing};
}

LatticeFluid::LatticeFluid(const Case& settings) : tolerance(settings.run.tolerance) {
  const FluidSettings& fluid = *settings.fluid;
  const Units units = lattice_units(settings);
  const double diffusivity = units.length * units.velocity();
  viscosities = {fluid.kinematic_viscosity / diffusivity,
                 fluid.bulk_viscosity.value_or(0) / diffusivity,
                 fluid.collision == CollisionKind::trt, fluid.trt_lambda.value_or(exact_lambda)};
  kT = settings.run.kT / units.energy();
  for (const FaceSettings& face : settings.faces) {
    const double across = face.velocity.value_or(Double3{})[face.name.front() - 'x'];
    inflow = std::max(inflow, std::abs(across) / units.velocity());
  }
}

double LatticeFluid::plain_heating(double speed) const {
  const double slowness = viscosities.odd_time() / viscosities.shear;
  const double by_noise =
      3 + 0.088 * slowness + (viscosities.keeps_even() ? 0.2 : 0.03) / viscosities.shear;
  return by_noise * kT + (1.7 + 0.04 * slowness) * speed * speed;
}

double LatticeFluid::stabilized_heating(double speed) const {
  const double viscosity = viscosities.shear;
  const double square = speed * speed;
  return (3 + (700 + 20 / viscosity) * kT) * kT +
         (0.15 + 0.012 / std::sqrt(viscosity) + (3 + 0.008 / viscosity) * square) * square;
}

bool LatticeFluid::needs_stabilizing(double speed) const {
  // Without noise only the stability matters, which ends where the bound is 10% or more.
  constexpr double safely_stable = 0.05;
  // The first layer of an inlet is off by up to 0.1 inflow / viscosity, and may be by two
  // tolerances.
  const double at_inlet = kT > 0 ? 0.05 * inflow / viscosities.shear : 0;
  const double plain = std::max(plain_heating(speed), at_inlet);
  return plain > (kT > 0 ? std::min(tolerance, safely_stable) : safely_stable) &&
         stabilized_heating(speed) < plain;
}

double LatticeFluid::heating(double speed) const {
  if (kT == 0) return 0;
  return viscosities.is_trt && needs_stabilizing(speed) ? stabilized_heating(speed)
                                                        : plain_heating(speed);
}

double LatticeFluid::cooling_factor(double speed) const {
  for (double factor = 1; factor > 1e-3; factor *= 0.98) {
    LatticeFluid finer = *this;
    finer.viscosities.shear *= factor;
    finer.kT *= factor * factor;
    if (finer.heating(speed * factor) < 0.99 * tolerance) return factor;
  }
  return 0;
}

}  // namespace seston
