// Elementary functions from +, *, / and fma alone, so that a CPU and a GPU give the same bits.
#pragma once

#include <numbers>

#include "kernels/core/portable.hpp"

namespace seston {

/// exp(-x) for x from 0 to 80, to about 1e-7.
template <class Real>
SESTON_HD Real exp_of_negative(Real x) {
  const std::int32_t halvings = nearest_int(float(x) * std::numbers::log2e_v<float>);
  const Real rest = fma(Real(halvings), std::numbers::ln2_v<Real>, -x);
  Real sum = 1;
  SESTON_UNROLL
  for (int n = 7; n > 0; --n) sum = fma(sum * rest, Real(1) / Real(n), Real(1));
  return sum * bit_cast<float>((127 - halvings) << 23);
}

/// sin(2 pi turns), to about 1e-13, and as well in proportion near 0.
SESTON_HD double sine_of_turns(double turns) {
  const double half_turns = std::floor(2 * turns + 0.5);
  const double x = std::numbers::pi * (2 * turns - half_turns);
  double sum = 1;
  SESTON_UNROLL
  for (int n = 17; n > 1; n -= 2) sum = fma(sum * x * x, -1.0 / (n * (n - 1)), 1.0);
  return half_turns == 2 * std::floor(half_turns / 2) ? x * sum : -x * sum;
}

SESTON_HD double cosine_of_turns(double turns) { return sine_of_turns(turns + 0.25); }

/// The angle from 0 to pi with this sine and cosine, to about 1e-10.
SESTON_HD double angle_of(double sine, double cosine) {
  double t = sine / (1 + std::abs(cosine));  // the tangent of half the acute angle
  for (int halving = 0; halving < 2; ++halving) t /= 1 + sqrt(fma(t, t, 1.0));
  double sum = 0;
  SESTON_UNROLL
  for (int n = 13; n > 0; n -= 2) sum = fma(sum, -t * t, 1.0 / n);
  return cosine >= 0 ? 8 * t * sum : std::numbers::pi - 8 * t * sum;
}

}  // namespace seston
