// U = -k r_max^2 ln(1 - r^2/r_max^2) / 2, alone and with the repulsive core of
// Kremer and Grest, J. Chem. Phys. 92, 5057 (1990).
#pragma once

#include "kernels/potentials/lennard_jones.hpp"

namespace seston {

struct Fene {
  float k;
  float r_max_squared;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    const Real stiffness = Real(k) * r_max_squared;
    return {-stiffness * reciprocal(r_max_squared - r2),
            -stiffness * std::log1p(-r2 / r_max_squared) / 2};
  }
};

struct KremerGrest {
  Fene spring;
  LennardJones core;
  float core_cutoff_squared;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    return spring(r2) + (r2 < core_cutoff_squared ? core(r2) : Interaction<Real>{});
  }
};

}  // namespace seston
