// U = k (1 + cos theta), which is lowest for a straight chain.
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct CosineAngleSettings {
  static constexpr std::string_view name = "cosine";
  double k = 0;

  void describe(auto& keys) { keys.required("k", k, schema::non_negative); }

  struct Evaluator {
    double k;

    double stiffness() const { return k; }
    SESTON_HD AngularInteraction operator()(double /*sine*/, double cosine) const {
      return {k, k * (1 + cosine)};
    }
  };

  Evaluator convert(const Units& units) const { return {k / units.energy()}; }
};

}  // namespace seston
