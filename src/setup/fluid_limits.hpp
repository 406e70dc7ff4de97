// How far the fluid can be driven before it is wrong, in lattice units.
#pragma once

#include "kernels/fluid/collision.hpp"
#include "seston/state.hpp"

namespace seston {

/// Needs the fluid's cells. The time is that of the fluid's step.
Units lattice_units(const Case& settings);

/// The lattice's equilibrium ends at second order in the velocity. What that leaves out heats a
/// thermal fluid, and makes any fluid unstable where the heating would be large.
struct LatticeFluid {
  Viscosities viscosities{};
  double kT = 0;
  double tolerance = 0;
  double inflow = 0;  ///< The speed of the fastest inlet across its face.

  LatticeFluid() = default;
  /// Needs the cells. What else is still open takes its plain value.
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
  double most_speed() const {
    return mach_limit * std::sqrt(sound_speed_squared) + 7 * std::sqrt(kT);
  }

  /// A node whose density is further off stops the run. It leaves room for sound and for noise.
  double most_excess() const { return 0.2 + 9 * std::sqrt(kT / sound_speed_squared); }

  /// The most that a part of the fluid may stay compressed by. A flow through it is then off by
  /// half as much.
  double most_compression() const { return 4 * tolerance; }
};

}  // namespace seston
