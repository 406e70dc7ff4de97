// The moments that describe a node between two steps, in lattice units.
#pragma once

#include <array>

#include "kernels/core/portable.hpp"

namespace seston {

/// The moments that a collision conserves.
template <class Real>
struct alignas(16) Conserved {
  Real excess;  ///< Density minus one, which is more precise than the density.
  Vec3<Real> momentum;
};

/// The modes of the non-equilibrium stress.
enum StressMode { trace, xx_yy_zz, yy_zz, xy, yz, zx, stress_mode_count };

/// The kinetic modes, as far as they are out of equilibrium. There are two of third order for each
/// axis, and three of fourth order.
enum KineticMode { third_order = 0, fourth_order = 6, kinetic_mode_count = 9 };

/// A node before its collision. The regularised collision relaxes the kinetic modes in one step, so
/// it neither stores nor reads them.
template <class Real>
struct Moments {
  Conserved<Real> conserved;
  std::array<Real, stress_mode_count> stress;
  std::array<Real, kinetic_mode_count> kinetic;
};

/// The variance of a stress mode in equilibrium, over density kT / c^2. That of the density is 1
/// in the same unit, and that of a momentum component 1/3.
SESTON_HD constexpr double stress_norm(int mode) {
  return mode == trace ? 2.0 / 3 : mode == xx_yy_zz ? 4.0 / 3 : mode == yy_zz ? 4.0 / 9 : 1.0 / 9;
}

/// As stress_norm(), for a kinetic mode. The mode is scaled as it enters the edge populations.
SESTON_HD constexpr double kinetic_norm(int mode) {
  if (mode < fourth_order) return (mode % 2 == 0 ? 2.0 / 27 : 2.0 / 9) / (8 * 8);
  return mode == 6 ? 2.0 / (72 * 72) : mode == 7 ? 4.0 / 3 / (48 * 48) : 4.0 / 9 / (16 * 16);
}

inline constexpr double sound_speed_squared = 1.0 / 3;

/// The fluid's equations hold for small Mach numbers. A run stops at this one.
inline constexpr double mach_limit = 0.5;

}  // namespace seston
