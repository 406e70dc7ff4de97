// U = k (r - length)^2 / 2. Cut off at `length`, it is also the soft core of the push-off.
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct HarmonicSettings {
  static constexpr std::string_view name = "harmonic";
  double k = 0;
  double length = 0;

  void describe(auto& keys) {
    keys.required("k", k, schema::non_negative);
    keys.required("length", length, schema::non_negative);
  }

  BondExtent extent(double kT) const {
    return {.reach = length + (k > 0 ? 6 * std::sqrt(kT / k) : 0), .spring_constant = k};
  }

  struct Evaluator {
    float k;
    float length;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real r = math::sqrt(std::max(r2, Real(1e-30)));
      const Real stretch = r - length;
      return {-k * stretch * math::reciprocal(r), k * stretch * stretch / 2};
    }
  };

  Evaluator convert(const Units& units) const {
    return {spring_constant(k, units), float(length / units.length)};
  }
};

}  // namespace seston
