// U = k (theta - angle)^2 / 2. A straight chain has theta = 180 degrees.
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct HarmonicAngleSettings {
  static constexpr std::string_view name = "harmonic";
  double k = 0;
  double angle = 180;  ///< In degrees.

  void describe(auto& keys) {
    keys.required("k", k, schema::non_negative);
    keys.optional("angle", angle, {"from 0 to 180 degrees", 0, 180});
  }

  struct Evaluator {
    double k;
    double rest;

    double stiffness() const { return k; }
    SESTON_HD AngularInteraction operator()(double sine, double cosine) const {
      const double excess = math::angle_of(sine, cosine) - rest;
      return {-k * excess / std::max(sine, 1e-9), k * excess * excess / 2};
    }
  };

  Evaluator convert(const Units& units) const {
    return {k / units.energy(), angle * std::numbers::pi / 180};
  }
};

}  // namespace seston
