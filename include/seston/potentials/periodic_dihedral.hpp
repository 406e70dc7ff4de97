// U = k (1 + cos(multiplicity phi - phase)), as in LAMMPS's dihedral_style charmm.
#pragma once

#include "seston/potentials/potential.hpp"

namespace seston {

struct PeriodicDihedralSettings {
  static constexpr std::string_view name = "periodic";
  double k = 0;
  int multiplicity = 0;
  double phase = 0;  ///< In degrees.

  void describe(auto& keys) {
    keys.required("k", k);
    keys.required("multiplicity", multiplicity, {"from 0 to 100", 0, 100});
    keys.optional("phase", phase, {"from -360 to 360 degrees", -360, 360});
  }

  struct Evaluator {
    double k;
    double phase_sine;
    double phase_cosine;
    int multiplicity;

    double stiffness() const { return std::abs(k) * multiplicity * multiplicity; }
    SESTON_HD AngularInteraction operator()(double sine, double cosine) const {
      // Rotating by phi, `multiplicity` times, takes -phase to the argument of the cosine.
      double s = -phase_sine;
      double c = phase_cosine;
      for (int n = 0; n < multiplicity; ++n) {
        const double next = c * cosine - s * sine;
        s = s * cosine + c * sine;
        c = next;
      }
      return {-k * multiplicity * s, k * (1 + c)};
    }
  };

  Evaluator convert(const Units& units) const {
    return {.k = k / units.energy(),
            .phase_sine = math::sine_of_turns(phase / 360),
            .phase_cosine = math::cosine_of_turns(phase / 360),
            .multiplicity = multiplicity};
  }
};

}  // namespace seston
