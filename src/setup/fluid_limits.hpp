// How far the fluid can be driven before it is wrong, in lattice units.
//
// The lattice's equilibrium ends at second order in the velocity. What that leaves out heats a
// thermal fluid, the more so the slower its odd modes relax. The factors are fits to runs.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/fluid/collision.hpp"
#include "seston/state.hpp"

namespace seston {

/// Needs the fluid's cells. The time is that of the fluid's step.
Units lattice_units(const Case& settings);

struct LatticeFluid {
  Viscosities viscosities;
  double kT;
  double known_speed;  ///< Of the start, of a shear, of an inlet or of a wall that slides.

  /// Needs the cells. What else is still open takes its plain value.
  explicit LatticeFluid(const Case& settings);

  /// The parts by which the fluid runs hot: at any viscosity, and more at a low one.
  double plain_heating() const { return 3 * kT; }
  double viscous_heating() const {
    return (0.088 * viscosities.odd_time() + (viscosities.keeps_even() ? 0.2 : 0)) * kT /
           viscosities.shear;
  }
  static constexpr double most_heating = 0.005;

  /// Where it flows, it is hotter by this times the squared speed.
  double heating_by_flow() const { return 0.04 * viscosities.odd_time() / viscosities.shear; }
  static constexpr double most_heating_by_flow = 0.03;

  double most_flow_speed() const {
    const double mach = mach_limit * std::sqrt(sound_speed_squared);
    return kT > 0 ? std::min(mach, std::sqrt(most_heating_by_flow / heating_by_flow())) : mach;
  }

  // These two leave room for thermal motion.
  double most_node_speed() const {
    return std::min(most_flow_speed() + 7 * std::sqrt(kT),
                    mach_limit * std::sqrt(sound_speed_squared));
  }
  double most_excess() const { return 0.2 + 9 * std::sqrt(kT / sound_speed_squared); }

  /// 3/16, which puts walls exactly halfway, unless the fluid would then be hot or unstable.
  double best_lambda() const;
};

}  // namespace seston
