// What is known about a node between two steps, in lattice units.
#pragma once

#include <array>

#include "kernels/portable.hpp"

namespace seston {

/// The moments that a collision keeps.
template <class Real>
struct alignas(16) Conserved {
  Real excess;  ///< Density minus one, which keeps its small digits.
  Vec3<Real> momentum;
};

/// The modes of the non-equilibrium stress.
enum StressMode { trace, xx_yy_zz, yy_zz, xy, yz, zx, stress_mode_count };

/// A node before its collision. The nine kinetic modes relax in one step, so they are not kept.
template <class Real>
struct Moments {
  Conserved<Real> conserved;
  std::array<Real, stress_mode_count> stress;
};

/// The variance of a stress mode in equilibrium, over density kT / c^2. That of the density is 1
/// in the same unit, and that of a momentum component 1/3.
SESTON_HD constexpr double stress_norm(int mode) {
  return mode == trace ? 2.0 / 3 : mode == xx_yy_zz ? 4.0 / 3 : mode == yy_zz ? 4.0 / 9 : 1.0 / 9;
}

inline constexpr double sound_speed_squared = 1.0 / 3;

/// The fluid's equations hold for small Mach numbers. A run stops at this one.
inline constexpr double mach_limit = 0.5;

}  // namespace seston
