// U = epsilon (exp(-2 alpha (r - r_min)) - 2 exp(-alpha (r - r_min))), shifted to zero at the
// cutoff. Morse, Phys. Rev. 34, 57 (1929).
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct MorseSettings {
  static constexpr std::string_view name = "morse";
  double epsilon = 0;  ///< The depth of the well.
  double alpha = 0;    ///< The inverse of its width.
  double r_min = 0;    ///< The distance of its minimum.
  double cutoff = 0;

  void describe(auto& keys) {
    keys.required("epsilon", epsilon, schema::non_negative);
    keys.required("alpha", alpha, schema::positive);
    keys.required("r_min", r_min, schema::positive);
    keys.required("cutoff", cutoff, schema::positive);
  }

  PairExtent extent(double /*kT*/, double /*spacing*/) const {
    // Particles touch where U crosses zero, as at sigma in Lennard-Jones. A steep core touches
    // further out, so that a new particle's overlap of a tenth costs at most 40 epsilon.
    const double zero = std::min(std::max(r_min - std::numbers::ln2 / alpha, r_min / 2), cutoff);
    return {.contact = std::clamp((r_min - 2 / alpha) / 0.9, zero, cutoff),
            .cutoff = cutoff,
            .energy = epsilon,
            .steepest = zero,
            .stiffest = std::min(r_min, cutoff)};
  }

  struct Evaluator {
    float epsilon;
    float alpha;
    float r_min;
    float shift;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real r = math::sqrt(std::max(r2, Real(1e-30)));
      const Real decay =
          math::exp_of_negative(std::max(std::min(alpha * (r - r_min), Real(80)), Real(-40)));
      const Real strength = epsilon * decay;
      return {2 * alpha * strength * (decay - 1) * math::reciprocal(r),
              strength * (decay - 2) - shift};
    }
  };

  Evaluator convert(const Units& units) const {
    const double decay = std::exp(-alpha * (cutoff - r_min));
    return {.epsilon = float(epsilon / units.energy()),
            .alpha = float(alpha * units.length),
            .r_min = float(r_min / units.length),
            .shift = float(epsilon * decay * (decay - 2) / units.energy())};
  }
};

}  // namespace seston
