#include "src/setup/fluid_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "src/setup/fluid_limits.hpp"

namespace seston {
namespace {

constexpr double least_viscosity = 1e-4;
constexpr double most_viscosity = 10;

void check_viscosity(const Case& settings, const char* key, double lattice_value) {
  if (lattice_value >= least_viscosity && lattice_value <= most_viscosity) return;
  const bool is_low = lattice_value < least_viscosity;
  const double bound = is_low ? least_viscosity : most_viscosity;
  throw settings.error(
      key,
      fmt::format("is {:.3g} in lattice units (viscosity dt / spacing^2), and the fluid is {} {} "
                  "{}; use a dt of {} {:.3g}, or a {} spacing",
                  lattice_value, is_low ? "unstable" : "not accurate", is_low ? "below" : "above",
                  bound, is_low ? "at least" : "at most", settings.run.dt * bound / lattice_value,
                  is_low ? "smaller" : "larger"));
}

}  // namespace

void check_fluid_stability(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  const LatticeFluid lattice(settings);
  check_viscosity(settings, "fluid.kinematic_viscosity", lattice.viscosities.shear);
  check_viscosity(settings, "fluid.bulk_viscosity", lattice.viscosities.bulk);

  // The first part grows as dt^2, and the second as dt.
  const double plain = lattice.plain_heating();
  const double viscous = lattice.viscous_heating();
  if (constexpr double most = LatticeFluid::most_heating; !(plain + viscous <= most)) {
    const double factor = 2 * most / (viscous + std::sqrt(viscous * viscous + 4 * plain * most));
    throw settings.error(
        "run.kT",
        fmt::format(
            "is {:.3g} in lattice units (kT dt^2 / (density spacing^5)), at which a fluid of "
            "this viscosity runs hot or is unstable; use a dt of at most {:.3g}, or a larger "
            "spacing",
            lattice.kT, 0.995 * factor * settings.run.dt));
  }

  const double sound = std::sqrt(sound_speed_squared);
  const Units units = lattice_units(settings);
  const auto check_speed = [&](const std::string& key, const Double3& velocity, const char* when) {
    const double speed = std::sqrt(squared(velocity)) / units.velocity();
    if (speed < lattice.most_flow_speed()) return;
    throw settings.error(
        key,
        fmt::format("gives a Mach number of {:.3g} {}, and the limit at this viscosity and kT is "
                    "{:.3g}; use a smaller dt",
                    speed / sound, when, lattice.most_flow_speed() / sound));
  };
  check_speed("fluid.initial_velocity", fluid.initial_velocity, "at the start");
  if (settings.shear)
    check_speed("shear.rate", {settings.shear->rate * settings.box.size->y / 2, 0, 0},
                "at the top of the box");
  for (const FaceSettings& face : settings.faces)
    check_speed("faces." + face.name, face.velocity.value_or(Double3{}), "at the face");
  for (const SolidSettings& solid : settings.solids)
    check_speed("solids." + solid.name, solid.velocity, "at its surface");
  check_speed("fluid.force_density", fluid.force_density * (units.time / fluid.density),
              "in one step");
}

}  // namespace seston
