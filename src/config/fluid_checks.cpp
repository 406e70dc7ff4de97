#include "src/config/fluid_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/config/flow_estimate.hpp"

namespace seston {
namespace {

constexpr double min_viscosity = 1e-4;
constexpr double max_viscosity = 10;

/// A node's density has the variance kT / c^2, and must stay seven standard deviations above zero.
constexpr double max_kT = sound_speed_squared / 49;

void check_viscosity(const Case& settings, const char* key, double lattice_value) {
  if (lattice_value >= min_viscosity && lattice_value <= max_viscosity) return;
  const bool is_low = lattice_value < min_viscosity;
  const double bound = is_low ? min_viscosity : max_viscosity;
  throw settings.error(
      key,
      fmt::format(
          "is {:.3g} in lattice units (kinematic viscosity dt / spacing^2), and the fluid is {} {} "
          "{}; use a dt of {} {:.3g}, or a {} spacing",
          lattice_value, is_low ? "unstable" : "not accurate", is_low ? "below" : "above", bound,
          is_low ? "at least" : "at most", settings.run.dt * bound / lattice_value,
          is_low ? "smaller" : "larger"));
}

/// Three digits of a time step, rounded down so that it can be used as it is printed.
double round_down(double dt) {
  const double digit = std::pow(10, std::floor(std::log10(dt)) - 2);
  return std::floor(dt / digit) * digit;
}

/// In lattice units. Advice allows for it, so that it does not lead to the next refusal.
double fastest_prescribed(const Case& settings) {
  return prescribed_flow(settings).speed / lattice_units(settings).velocity();
}

void check_speed(const Case& settings, const std::string& key, const Double3& velocity,
                 std::string_view where) {
  const LatticeFluid fluid(settings);
  const double speed = std::sqrt(squared(velocity)) / lattice_units(settings).velocity();
  const double mach = speed / std::sqrt(sound_speed_squared);
  if (!(mach < mach_limit)) {
    throw settings.error(
        key,
        fmt::format("gives a Mach number of {:.3g} {}, and the limit is {}; use a dt below {:.3g}",
                    mach, where, mach_limit, round_down(settings.run.dt * mach_limit / mach)));
  }
  if (fluid.heating(speed) <= fluid.tolerance) return;
  throw settings.error(
      key, fmt::format("gives a Mach number of {:.3g} {}, {}", mach, where,
                       heating_advice(fluid, std::max(speed, fastest_prescribed(settings)),
                                      settings.run.dt)));
}

void check_pressure(const Case& settings, const std::string& key, double pressure) {
  const LatticeFluid fluid(settings);
  const double sound_squared =
      sound_speed_squared * std::pow(lattice_units(settings).velocity(), 2);
  const double compression = std::abs(pressure) / (settings.fluid->density * sound_squared);
  if (compression > fluid.max_compression())
    throw settings.error(key, compression_advice(fluid, compression, settings.run.dt));
}

void check_outlet_noise(const Case& settings, int axis) {
  const LatticeFluid fluid(settings);
  const double unit = lattice_units(settings).velocity();
  const double error = fluid.outlet_resistance(expected_flow(settings).speed / unit) *
                       settings.fluid->density * unit / channel_resistance(settings, axis);
  if (error <= 10 * fluid.tolerance) return;
  throw settings.error(
      fmt::format("faces.{}_low.pressure", "xyz"[axis]),
      fmt::format("drives a flow that thermal noise at the two outlets may change by {:.0f}%. The "
                  "limit is {:.2g}%, or ten times run.tolerance. Drive it with an inlet, or with "
                  "fluid.force_density along a periodic axis, or make the channel {:.1f} times as "
                  "long",
                  100 * error, 1000 * fluid.tolerance, 0.11 * error / fluid.tolerance));
}

}  // namespace

std::string heating_advice(const LatticeFluid& fluid, double speed, double dt) {
  const double factor = fluid.cooling_factor(speed);
  return fmt::format(
      "at which the fluid runs hot or is unstable: its temperature may be {:.2g}% off, and "
      "run.tolerance accepts {:.2g}%. Use {}{}or raise run.tolerance",
      100 * fluid.heating(speed), 100 * fluid.tolerance,
      factor > 0 ? fmt::format("a dt of at most {:.3g}, ", round_down(factor * dt)) : "",
      !fluid.viscosities.is_trt && fluid.stabilized_heating(speed) < fluid.tolerance
          ? "fluid.collision = \"trt\", "
          : "");
}

std::string compression_advice(const LatticeFluid& fluid, double compression, double dt) {
  // The squared speed of sound grows as 1 / dt^2.
  const double factor = std::sqrt(0.8 * fluid.max_compression() / compression);
  return fmt::format(
      "changes the fluid's density by {:.2g}%, so it is not incompressible. The limit is {:.2g}%, "
      "or four times run.tolerance. Use a dt of at most {:.3g}",
      100 * compression, 100 * fluid.max_compression(), round_down(factor * dt));
}

void check_fluid_stability(const Case& settings) {
  SESTON_ASSERT(is_fluid_resolved(settings));
  const FluidSettings& fluid = *settings.fluid;
  const LatticeFluid lattice(settings);
  const bool is_dynamic = settings.origins.contains("fluid.dynamic_viscosity");
  check_viscosity(settings, is_dynamic ? "fluid.dynamic_viscosity" : "fluid.kinematic_viscosity",
                  lattice.viscosities.shear);
  check_viscosity(settings, "fluid.bulk_viscosity", lattice.viscosities.bulk);
  if (!(lattice.heating(0) <= lattice.tolerance)) {
    throw settings.error(
        "run.kT",
        fmt::format("is {:.3g} in lattice units (kT dt^2 / (density spacing^5)), {}", lattice.kT,
                    heating_advice(lattice, fastest_prescribed(settings), settings.run.dt)));
  }
  if (lattice.kT > max_kT) {
    throw settings.error(
        "run.kT",
        fmt::format("is {:.3g} in lattice units, and above {:.2g} the fluid is unstable with any "
                    "run.tolerance. Use a dt of at most {:.3g}",
                    lattice.kT, max_kT,
                    round_down(settings.run.dt * std::sqrt(max_kT / lattice.kT))));
  }

  const Double3& box = *settings.box.size;
  check_speed(settings, "fluid.initial_velocity", fluid.initial_velocity, "at the start");
  if (settings.shear)
    check_speed(settings, "shear.rate", {settings.shear->rate * box.y / 2, 0, 0},
                "at the top of the box");
  for (const FaceSettings& face : settings.faces) {
    check_speed(settings, "faces." + face.name, face.velocity.value_or(Double3{}), "at the face");
    check_pressure(settings, "faces." + face.name + ".pressure", face.pressure.value_or(0));
  }
  for (const SolidSettings& solid : settings.solids)
    check_speed(settings, "solids." + solid.name, solid.velocity, "at its surface");
  check_speed(settings, "fluid.force_density",
              fluid.force_density * (lattice_units(settings).time / fluid.density), "in one step");

  // Along an axis with no way out, the force builds a hydrostatic pressure.
  for (int a = 0; a < 3; ++a) {
    const auto is_outlet = [&](const FaceSettings& face) {
      return face.name.front() == "xyz"[a] && face.pressure;
    };
    if (!settings.box.periodic[a] && std::ranges::none_of(settings.faces, is_outlet))
      check_pressure(settings, "fluid.force_density", fluid.force_density[a] * box[a] / 2);
    check_outlet_noise(settings, a);
  }
}

}  // namespace seston
