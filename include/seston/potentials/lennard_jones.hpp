// U = 4 epsilon ((sigma/r)^12 - (sigma/r)^6), shifted to zero at the cutoff.
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct LennardJonesSettings {
  static constexpr std::string_view name = "lj";
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;

  void describe(auto& keys) {
    keys.required("epsilon", epsilon, schema::non_negative);
    keys.required("sigma", sigma, schema::positive);
    keys.required("cutoff", cutoff, schema::positive);
  }

  PairExtent extent(double /*kT*/, double /*spacing*/) const {
    return {.contact = std::min(sigma, cutoff), .cutoff = cutoff, .energy = epsilon};
  }

  struct Evaluator {
    float epsilon;
    float sigma_squared;
    float shift;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real inverse_r2 = math::reciprocal(r2);
      const Real s2 = sigma_squared * inverse_r2;
      const Real s6 = s2 * s2 * s2;
      const Real strength = epsilon * s6;
      return {strength * std::fma(s6, Real(48), Real(-24)) * inverse_r2,
              4 * strength * (s6 - 1) - shift};
    }
  };

  Evaluator convert(const Units& units) const {
    const double depth = epsilon / units.energy();
    const double s6 = std::pow(sigma / cutoff, 6);
    return {.epsilon = float(depth),
            .sigma_squared = squared_length(sigma, units),
            .shift = float(4 * depth * s6 * (s6 - 1))};
  }
};

/// The repulsive part alone, cut off at 2^(1/6) sigma: Weeks, Chandler and Andersen (WCA).
inline LennardJonesSettings wca(double epsilon, double sigma) {
  return {.epsilon = epsilon, .sigma = sigma, .cutoff = 1.122462048309373 * sigma};
}

/// WCA as a part of another potential's Evaluator. With sigma = 0 it is absent.
struct WcaCore {
  LennardJonesSettings::Evaluator potential;
  float cutoff_squared;

  static WcaCore of(double epsilon, double sigma, const Units& units) {
    return {wca(epsilon, sigma).convert(units), squared_length(wca(epsilon, sigma).cutoff, units)};
  }

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    return r2 < cutoff_squared ? potential(r2) : Interaction<Real>{};
  }
};

}  // namespace seston
