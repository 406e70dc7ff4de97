// U = k (r - length)^2 / 2. Cut off at `length`, it is also the soft core that pushes new
// particles apart.
#pragma once

#include <algorithm>

#include "kernels/potentials/interaction.hpp"

namespace seston {

struct Harmonic {
  float k;
  float length;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    const Real r = sqrt(std::max(r2, Real(1e-30)));
    const Real stretch = r - length;
    return {-k * stretch * reciprocal(r), k * stretch * stretch / 2};
  }
};

}  // namespace seston
