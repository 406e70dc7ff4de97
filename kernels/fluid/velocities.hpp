// The 19 velocities of the lattice: their order, directions and weights.
#pragma once

#include <array>

#include "kernels/core/portable.hpp"

namespace seston {

/// The velocities in a plane are in the order ++, -+, +-, --, and those along an axis in +, -.
enum Velocity {
  xy_pp,
  xy_mp,
  xy_pm,
  xy_mm,
  yz_pp,
  yz_mp,
  yz_pm,
  yz_mm,
  zx_pp,
  zx_mp,
  zx_pm,
  zx_mm,
  x_p,
  x_m,
  y_p,
  y_m,
  z_p,
  z_m,
  at_rest,
  velocity_count,
  sideways_count = z_p  ///< The velocities before this one change x or y.
};

SESTON_HD constexpr Int3 direction_of(int velocity) {
  Int3 c{};
  const int sign = velocity % 2 == 0 ? 1 : -1;
  if (velocity < x_p) {
    c[velocity / 4] = sign;
    c[(velocity / 4 + 1) % 3] = velocity % 4 < 2 ? 1 : -1;
  } else if (velocity < at_rest) {
    c[(velocity - x_p) / 2] = sign;
  }
  return c;
}

SESTON_HD constexpr int opposite(int velocity) {
  return velocity < x_p ? velocity ^ 3 : velocity ^ 1;
}

SESTON_HD constexpr double weight_of(int velocity) {
  return velocity < x_p ? 1.0 / 36 : velocity < at_rest ? 1.0 / 18 : 1.0 / 3;
}

/// Populations minus their weights.
template <class Real>
using Populations = std::array<Real, velocity_count>;

}  // namespace seston
