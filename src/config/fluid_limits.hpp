// How far the fluid can be driven before it is wrong, in lattice units.
#pragma once

#include "kernels/fluid/collision.hpp"
#include "seston/case.hpp"

namespace seston {

/// The edge of a cell of the fluid, in the case's units.
inline double lattice_spacing(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  return fluid.cells ? settings.box.size->x / fluid.cells->x : *fluid.spacing;
}

/// Whether the fluid has its cells, bulk viscosity and precision.
inline bool is_fluid_resolved(const Case& settings) {
  const auto& fluid = settings.fluid;
  return fluid && fluid->cells && fluid->bulk_viscosity && fluid->precision;
}

/// The spacing, the fluid's time step and the mean mass of a node.
Units lattice_units(const Case& settings);

/// The equilibrium is truncated at second order in the velocity. The truncation error heats a
/// thermal fluid, and makes any fluid unstable where that heating would be large.
struct LatticeFluid {
  Viscosities viscosities{};
  double kT = 0;
  double tolerance = 0;
  double inflow = 0;  ///< The speed of the fastest inlet across its face.

  LatticeFluid() = default;
  /// Needs the cells. An unset collision counts as regularised, and an unset bulk viscosity as
  /// zero.
  explicit LatticeFluid(const Case& settings);

  /// Bounds on the relative error of the temperature where the flow has this speed, with the plain
  /// collision and with the stabilized one. tests/calibration/heating.py checks them against runs.
  double plain_heating(double speed) const;
  double stabilized_heating(double speed) const;

  /// Whether the stabilized collision is called for at this speed. It needs TRT.
  bool needs_stabilizing(double speed) const;

  /// The bound for the collision that would be used.
  double heating(double speed) const;

  /// The part by which thermal velocities raise the viscosity of large flows, by advecting each
  /// other. tests/program/mode_coupling.py refits this and the next.
  double thermal_viscosity_ratio() const {
    return 0.1 * kT / (viscosities.shear * viscosities.shear);
  }

  /// A bound on the pressure over the speed that they add to, or take from, a pair of outlets.
  double outlet_resistance(double speed) const {
    return (needs_stabilizing(speed) ? 0.17 : 0.07) * kT / viscosities.shear;
  }

  /// The factor of the time step that brings the heating within the tolerance, or 0 if none does.
  double cooling_factor(double speed) const;

  /// A node that is faster stops the run. It leaves room for noise.
  double max_speed() const {
    return mach_limit * std::sqrt(sound_speed_squared) + 7 * std::sqrt(kT);
  }

  /// A node whose density is further off stops the run. It leaves room for sound and for noise.
  double max_excess() const { return 0.2 + 9 * std::sqrt(kT / sound_speed_squared); }

  /// The most that a part of the fluid may stay compressed by. A flow through it is then off by
  /// half as much.
  double max_compression() const { return 4 * tolerance; }
};

}  // namespace seston
