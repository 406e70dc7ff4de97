// Potentials of the angle theta between two arms. A straight chain has theta = pi.
#pragma once

#include <algorithm>
#include <variant>

#include "kernels/core/elementary.hpp"

namespace seston {

struct Bending {
  double slope;  ///< Of the energy, against cos theta.
  double energy;
};

/// U = k (theta - rest)^2 / 2.
struct HarmonicAngle {
  double k;
  double rest;

  SESTON_HD Bending operator()(double sine, double cosine) const {
    const double excess = angle_of(sine, cosine) - rest;
    return {-k * excess / std::max(sine, 1e-9), k * excess * excess / 2};
  }
};

/// U = k (1 + cos theta).
struct CosineAngle {
  double k;

  SESTON_HD Bending operator()(double /*sine*/, double cosine) const {
    return {k, k * (1 + cosine)};
  }
};

using AngleParams = std::variant<HarmonicAngle, CosineAngle>;

}  // namespace seston
