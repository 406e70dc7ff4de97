// U = -k r_max^2 ln(1 - r^2/r_max^2) / 2, alone and with the WCA core of
// Kremer and Grest, J. Chem. Phys. 92, 5057 (1990).
#pragma once

#include "seston/potentials/lennard_jones.hpp"

namespace seston {

struct FeneSettings {
  static constexpr std::string_view name = "fene";
  double k = 0;
  double r_max = 0;

  void describe(auto& keys) {
    keys.required("k", k, schema::positive);
    keys.required("r_max", r_max, schema::positive);
  }

  BondExtent extent(double /*kT*/) const {
    return {.reach = r_max, .spring_constant = k, .is_bounded = true};
  }

  struct Evaluator {
    float k;
    float r_max_squared;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real stiffness = Real(k) * r_max_squared;
      return {-stiffness * math::reciprocal(r_max_squared - r2),
              -stiffness * std::log1p(-r2 / r_max_squared) / 2};
    }
  };

  Evaluator convert(const Units& units) const {
    return {spring_constant(k, units), squared_length(r_max, units)};
  }
};

/// FENE plus WCA, in place of the two beads' pair potential.
struct KremerGrestSettings {
  static constexpr std::string_view name = "kremer-grest";
  double k = 0;
  double r_max = 0;
  double epsilon = 0;
  double sigma = 0;
  bool keep_pair = false;  ///< The pair potential acts as well. A core that both have counts once.

  void describe(auto& keys) {
    keys.required("k", k, schema::positive);
    keys.required("r_max", r_max, schema::positive);
    keys.required("epsilon", epsilon, schema::non_negative);
    keys.required("sigma", sigma, schema::positive);
    keys.optional("keep_pair", keep_pair);
  }

  void check(const auto& refuse) const {
    if (r_max > sigma) return;
    refuse("r_max", "{} leaves no room for beads with sigma = {}; the usual value is 1.5 sigma",
           r_max, sigma);
  }

  BondExtent extent(double /*kT*/) const {
    return {.reach = r_max, .spring_constant = k, .is_bounded = true, .replaces_pair = !keep_pair};
  }

  struct Evaluator {
    FeneSettings::Evaluator spring;
    WcaCore core;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      return spring(r2) + core(r2);
    }
  };

  Evaluator convert(const Units& units) const {
    return {FeneSettings{k, r_max}.convert(units), WcaCore::of(epsilon, sigma, units)};
  }
};

}  // namespace seston
