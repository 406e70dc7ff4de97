// Symmetric tensors, as xx, yy, zz, xy, yz and zx.
#pragma once

#include <array>

#include "kernels/core/portable.hpp"

namespace seston {

using Symmetric = std::array<double, 6>;

/// The symmetric part of the outer product.
SESTON_HD Symmetric outer(const Double3& a, const Double3& b) {
  return {a.x * b.x,
          a.y * b.y,
          a.z * b.z,
          (a.x * b.y + a.y * b.x) / 2,
          (a.y * b.z + a.z * b.y) / 2,
          (a.z * b.x + a.x * b.z) / 2};
}

SESTON_HD void add_to(Symmetric& sum, const Symmetric& term) {
  SESTON_UNROLL
  for (int k = 0; k < 6; ++k) sum[k] += term[k];
}

SESTON_HD Double3 times(const Symmetric& m, const Double3& v) {
  return {m[0] * v.x + m[3] * v.y + m[5] * v.z, m[3] * v.x + m[1] * v.y + m[4] * v.z,
          m[5] * v.x + m[4] * v.y + m[2] * v.z};
}

SESTON_HD Symmetric adjugate(const Symmetric& m) {
  return {m[1] * m[2] - m[4] * m[4], m[0] * m[2] - m[5] * m[5], m[0] * m[1] - m[3] * m[3],
          m[4] * m[5] - m[3] * m[2], m[3] * m[5] - m[0] * m[4], m[3] * m[4] - m[1] * m[5]};
}

SESTON_HD double determinant(const Symmetric& m) {
  return times(adjugate(m), {m[0], m[3], m[5]}).x;
}

SESTON_HD Double3 solve(const Symmetric& m, const Double3& v) {
  return times(adjugate(m), v) / determinant(m);
}

/// The tensor of inertia that goes with the second moments of a mass.
SESTON_HD Symmetric inertia_of(const Symmetric& m) {
  return {m[1] + m[2], m[2] + m[0], m[0] + m[1], -m[3], -m[4], -m[5]};
}

}  // namespace seston
