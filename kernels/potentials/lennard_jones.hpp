// U = 4 epsilon ((sigma/r)^12 - (sigma/r)^6) - shift.
#pragma once

#include "kernels/potentials/interaction.hpp"

namespace seston {

struct LennardJones {
  float epsilon;
  float sigma_squared;
  float shift;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    const Real inverse_r2 = reciprocal(r2);
    const Real s2 = sigma_squared * inverse_r2;
    const Real s6 = s2 * s2 * s2;
    const Real strength = epsilon * s6;
    return {strength * fma(s6, Real(48), Real(-24)) * inverse_r2, 4 * strength * (s6 - 1) - shift};
  }
};

}  // namespace seston
