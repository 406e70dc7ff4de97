#include "src/setup/fluid_limits.hpp"

namespace seston {

Units lattice_units(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  const double spacing = settings.box.size->x / fluid.cells->x;
  return {spacing, settings.run.dt * fluid.substeps, fluid.density * spacing * spacing * spacing};
}

LatticeFluid::LatticeFluid(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  const Units units = lattice_units(settings);
  const double spacing = units.length;
  const double speed = units.velocity();
  viscosities = {fluid.kinematic_viscosity / (spacing * speed),
                 fluid.bulk_viscosity.value_or(0) / (spacing * speed),
                 fluid.collision == CollisionKind::trt, fluid.trt_lambda.value_or(3.0 / 16)};
  kT = settings.run.kT / (fluid.density * std::pow(spacing, 3) * speed * speed);

  double fastest = squared(fluid.initial_velocity);
  for (const FaceSettings& face : settings.faces)
    fastest = std::max(fastest, squared(face.velocity.value_or(Double3{})));
  for (const SolidSettings& solid : settings.solids)
    fastest = std::max(fastest, squared(solid.velocity));
  const double sheared =
      settings.shear ? std::abs(settings.shear->rate) * settings.box.size->y / 2 : 0;
  known_speed = (std::sqrt(fastest) + sheared) / speed;
}

double LatticeFluid::best_lambda() const {
  LatticeFluid exact = *this;
  exact.viscosities.lambda = 3.0 / 16;
  const double time = exact.viscosities.odd_time();

  // Both kinds of heating grow as the odd time. A force may drive a flow that is not known yet.
  constexpr double likely_speed = 0.025;
  const double speed = std::max(known_speed, kT > 0 ? likely_speed : 0);
  const double excess = std::max({time / 12.5, exact.viscous_heating() / 0.0025,
                                  exact.heating_by_flow() * speed * speed / (kT > 0 ? 0.01 : 0.1)});
  return excess <= 1 ? 3.0 / 16
                     : 3 * viscosities.shear * std::max(time / excess, std::min(time, 0.5));
}

}  // namespace seston
