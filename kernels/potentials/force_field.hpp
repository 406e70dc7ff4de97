// The potentials of a case, by pair of particle types and by bond type.
#pragma once

#include <variant>

#include "kernels/potentials/fene.hpp"
#include "kernels/potentials/harmonic.hpp"
#include "kernels/potentials/lennard_jones.hpp"

namespace seston {

struct PairRule {
  std::variant<LennardJones, Harmonic> potential;
  float cutoff = 0;  ///< Zero where two types do not interact.
};

struct BondRule {
  std::variant<KremerGrest, Fene, Harmonic> potential;
  float longest_squared = 0;  ///< A bond that reaches this is broken.
  bool replaces_pair = false;
};

template <class Rule, class Real>
SESTON_HD Interaction<Real> evaluate(const Rule& rule, Real r2) {
  return dispatch(rule.potential, [r2](const auto& potential) { return potential(r2); });
}

struct ForceField {
  const PairRule* pairs;  ///< type_count by type_count.
  const BondRule* bonds;
  Index type_count;
  float range_squared;  ///< Of the longest pair potential.

  /// Forces are summed as integers, in units of 1 / scale, so that their order does not matter.
  float scale;
  static constexpr float largest_scaled = 0x1p56F;

  SESTON_HD const PairRule& pair(Index type, Index other) const {
    return pairs[type * type_count + other];
  }
};

}  // namespace seston
