// The potentials of a case, by pair of particle types and by bond type.
#pragma once

#include <variant>

#include "kernels/potentials/fene.hpp"
#include "kernels/potentials/harmonic.hpp"
#include "kernels/potentials/lennard_jones.hpp"
#include "kernels/potentials/tabulated.hpp"
#include "kernels/potentials/yukawa.hpp"

namespace seston {

/// Most cases need no more than the kernels that are compiled as `plain`, which leave out shear,
/// rigid bodies, angles and the rarer potentials.
enum class Scope { plain, full };

struct PairParams {
  static constexpr std::size_t plain_count = 2;

  std::variant<LennardJones, Harmonic, Yukawa, Tabulated> potential;
  float cutoff = 0;  ///< Zero where two types do not interact.
};

struct BondParams {
  static constexpr std::size_t plain_count = 3;

  std::variant<KremerGrest, Fene, Harmonic> potential;
  float longest_squared = 0;  ///< A bond that reaches this is broken.
  bool replaces_pair = false;
};

template <Scope S = Scope::full, class Rule, class Real>
SESTON_HD Interaction<Real> evaluate(const Rule& rule, Real r2) {
  constexpr std::size_t most = S == Scope::plain ? Rule::plain_count : std::variant_npos;
  return dispatch<most>(rule.potential, [r2](const auto& potential) { return potential(r2); });
}

struct ForceField {
  const PairParams* pairs;  ///< type_count by type_count.
  const BondParams* bonds;
  Index type_count;
  float range_squared;  ///< Of the longest pair potential.

  /// Forces are summed as integers, in units of 1 / scale, so that their order does not matter.
  float scale;
  static constexpr float largest_scaled = 0x1p56F;

  SESTON_HD const PairParams& pair(Index type, Index other) const {
    return pairs[type * type_count + other];
  }
};

}  // namespace seston
