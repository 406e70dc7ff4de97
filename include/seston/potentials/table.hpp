// A cubic Hermite spline through given points, cut off at the last. Below the first, it is NaN.
#pragma once

#include <functional>

#include "seston/potentials/potential.hpp"

namespace seston {

/// From `start` on, U = a + b t + c t^2 + d t^3, where t = r - start.
struct SplinePiece {
  float start, a, b, c, d;
};

struct TableSettings {
  static constexpr std::string_view name = "table";
  std::vector<double> distances;
  std::vector<double> energies;

  void describe(auto& keys) {
    keys.required("distances", distances, schema::non_negative);
    keys.required("energies", energies);
  }

  void check(const auto& refuse) const {
    if (distances.size() < 4)
      refuse("distances", "a table needs 4 or more, not {}", distances.size());
    const auto fall =
        std::adjacent_find(distances.begin(), distances.end(), std::greater_equal<>());
    if (fall != distances.end())
      refuse("distances", "must increase, but entry {} is {} after {}",
             fall - distances.begin() + 2, fall[1], fall[0]);
    if (energies.size() != distances.size())
      refuse("energies", "there are {} for {} distances; give one for each", energies.size(),
             distances.size());
  }

  /// Particles touch where the energy has risen above its minimum by kT, or by the well's depth.
  /// They touch at their mean spacing if that is closer.
  PairExtent extent(double kT, double spacing) const;

  struct Evaluator {
    const SplinePiece* pieces;
    std::uint32_t count;

    template <class Real>
    SESTON_HD Interaction<Real> operator()(Real r2) const {
      const Real r = math::sqrt(std::max(r2, Real(1e-30)));
      const auto [start, a, b, c, d] =
          pieces[math::last_where(count, [&](std::uint32_t k) { return pieces[k].start <= r; })];
      const Real t = r < Real(0.999999) * start ? Real(NAN) : r - start;
      return {-(b + t * (2 * c + 3 * d * t)) * math::reciprocal(r), a + t * (b + t * (c + d * t))};
    }
  };

  /// The Evaluator's pieces. The force is continuous, each piece depends only on the six nearest
  /// points, and the energy is monotone where the points are.
  std::vector<SplinePiece> fit_spline(const Units& units) const;
};

}  // namespace seston
