// Squared displacements and velocity products of beads or chains, against earlier samples.
#pragma once

#include <array>

#include "kernels/core/lees_edwards.hpp"

namespace seston {

struct PhasePoint {
  Double3 position;  ///< Unwrapped.
  Double3 velocity;  ///< In shear, less that of the linear profile.
};

/// The linear profile of a shear, continued through all images of the box. It is zero without
/// shear.
struct AffineFlow {
  double rate;
  double middle;  ///< The height at which it is at rest.

  SESTON_HD Double3 at(double height) const { return {rate * (height - middle), 0, 0}; }
};

/// A bead of a rigid body gets the position and the velocity of the body's centre.
struct BeadPoints {
  const ParticleState* states;
  const BodyState* bodies;
  Unwrapping unwrap;
  AffineFlow flow;
  PhasePoint* points;

  SESTON_HD void operator()(Index i) const {
    const auto point_of = [&](const auto& state) {
      return PhasePoint{unwrap(state.position, state.image),
                        state.velocity - flow.at(unwrap(state.position, {}).y)};
    };
    points[i] = states[i].body != 0 ? point_of(bodies[states[i].body - 1]) : point_of(states[i]);
  }
};

/// For each of a few earlier samples: the squared displacement, then the product of the velocities.
/// The displacement leaves out that of the affine flow at the earlier height.
struct Correlate {
  static constexpr std::size_t lags_at_once = 4;
  static constexpr std::size_t terms_per_lag = 6;
  static constexpr std::size_t term_count = lags_at_once * terms_per_lag;

  const Index* members;
  const PhasePoint* now;
  std::array<const PhasePoint*, lags_at_once> earlier;  ///< Those not in use are null.
  std::array<AffineFlow, lags_at_once> carried;  ///< With the strain over each lag as the rate.

  SESTON_HD std::array<double, term_count> operator()(Index k) const {
    const Index i = members[k];
    const PhasePoint point = now[i];
    std::array<double, term_count> terms{};
    SESTON_UNROLL
    for (std::size_t lag = 0; lag < lags_at_once; ++lag) {
      if (earlier[lag] == nullptr) continue;
      const PhasePoint before = earlier[lag][i];
      const Double3 moved = point.position - before.position - carried[lag].at(before.position.y);
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a) {
        terms[terms_per_lag * lag + a] = moved[a] * moved[a];
        terms[terms_per_lag * lag + 3 + a] = point.velocity[a] * before.velocity[a];
      }
    }
    return terms;
  }
};

}  // namespace seston
