// U = prefactor exp(-r / screening_length) / r, shifted to zero at the cutoff, plus a WCA core.
#pragma once

#include "seston/potentials/lennard_jones.hpp"
#include "seston/potentials/table.hpp"

namespace seston {

struct YukawaSettings {
  static constexpr std::string_view name = "yukawa";
  double prefactor = 0;
  double screening_length = 0;
  double cutoff = 0;
  double epsilon = 0;  ///< Without a core, epsilon and sigma are zero.
  double sigma = 0;

  void describe(auto& keys) {
    keys.required("prefactor", prefactor);
    keys.required("screening_length", screening_length, schema::positive);
    keys.required("cutoff", cutoff, schema::positive);
    keys.optional("epsilon", epsilon, schema::non_negative);
    keys.optional("sigma", sigma, schema::non_negative);
  }

  void check(const auto& refuse) const {
    if ((epsilon > 0) != (sigma > 0))
      refuse(sigma > 0 ? "sigma" : "epsilon",
             "a core needs both epsilon and sigma above 0; give both, or neither");
    if (const double core = wca(epsilon, sigma).cutoff; core > cutoff)
      refuse("cutoff", "{} is inside the core; it must be at least 2^(1/6) sigma, {}", cutoff,
             core);
  }

  double screened(double r) const { return prefactor * std::exp(-r / screening_length) / r; }

  PairExtent extent(double kT, double spacing) const {
    if (sigma > 0)
      return {.contact = sigma,
              .cutoff = cutoff,
              .energy = std::max(epsilon, std::abs(screened(sigma)))};
    TableSettings curve;
    for (int k = 4; k <= 256; ++k)
      curve.energies.push_back(std::abs(screened(curve.distances.emplace_back(cutoff * k / 256))));
    return curve.extent(kT, spacing);
  }

  struct Evaluator {
    float prefactor;
    float inverse_length;
    float shift;
    WcaCore core;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real r = math::sqrt(r2);
      const Real inverse_r = math::reciprocal(r);
      const Real energy =
          prefactor * math::exp_of_negative(std::min(r * inverse_length, Real(80))) * inverse_r;
      return Interaction<Real>{energy * (inverse_r + inverse_length) * inverse_r, energy - shift} +
             core(r2);
    }
  };

  Evaluator convert(const Units& units) const {
    return {.prefactor = float(prefactor / (units.energy() * units.length)),
            .inverse_length = float(units.length / screening_length),
            .shift = float(screened(cutoff) / units.energy()),
            .core = WcaCore::of(epsilon, sigma, units)};
  }
};

}  // namespace seston
