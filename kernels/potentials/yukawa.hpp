// U = prefactor exp(-r / screening length) / r - shift, with a WCA core.
#pragma once

#include <algorithm>

#include "kernels/core/elementary.hpp"
#include "kernels/potentials/lennard_jones.hpp"

namespace seston {

struct Yukawa {
  float prefactor;
  float inverse_length;
  float shift;
  LennardJones core;
  float core_cutoff_squared;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    const Real r = sqrt(r2);
    const Real inverse_r = reciprocal(r);
    const Real energy =
        prefactor * exp_of_negative(std::min(r * inverse_length, Real(80))) * inverse_r;
    return Interaction<Real>{energy * (inverse_r + inverse_length) * inverse_r, energy - shift} +
           (r2 < core_cutoff_squared ? core(r2) : Interaction<Real>{});
  }
};

}  // namespace seston
