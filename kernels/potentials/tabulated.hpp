// A potential given as a cubic spline. Closer than its first point, it is NaN.
#pragma once

#include "kernels/potentials/interaction.hpp"

namespace seston {

/// From `start` on, U = a + b t + c t^2 + d t^3, where t = r - start.
struct SplinePiece {
  float start, a, b, c, d;
};

struct Tabulated {
  const SplinePiece* pieces;
  Index count;

  template <class Real>
  SESTON_HD Interaction<Real> operator()(Real r2) const {
    const Real r = sqrt(std::max(r2, Real(1e-30)));
    const auto [start, a, b, c, d] =
        pieces[last_where(count, [&](Index k) { return pieces[k].start <= r; })];
    const Real t = r < Real(0.999999) * start ? Real(NAN) : r - start;
    return {-(b + t * (2 * c + 3 * d * t)) * reciprocal(r), a + t * (b + t * (c + d * t))};
  }
};

}  // namespace seston
