// The potentials of a case, by pair of particle types and by bond type.
#pragma once

#include <variant>

#include "kernels/core/portable.hpp"
#include "seston/potentials.hpp"

namespace seston {

/// The variant `Listed`, extended by the Evaluator of each of `Potentials` that it lacks.
template <class Listed, class Potentials>
struct AddEvaluators {
  using Type = Listed;
};
template <class... Listed, class Next, class... Rest>
struct AddEvaluators<std::variant<Listed...>, std::variant<Next, Rest...>>
    : AddEvaluators<std::conditional_t<(std::is_same_v<Listed, typename Next::Evaluator> || ...),
                                       std::variant<Listed...>,
                                       std::variant<Listed..., typename Next::Evaluator>>,
                    std::variant<Rest...>> {};

using LennardJones = LennardJonesSettings::Evaluator;
using Harmonic = HarmonicSettings::Evaluator;
using Tabulated = TableSettings::Evaluator;

/// Most cases need only the kernels that are compiled as `plain`. Those leave out shear, rigid
/// bodies, groups larger than bonds, and all potentials but the `Plain` ones below.
enum class Scope { plain, full };

struct PairParams {
  using Plain = std::variant<LennardJones, Harmonic>;

  AddEvaluators<Plain, PairPotential>::Type potential{};
  float cutoff = 0;  ///< Zero where two types do not interact.
};

struct BondParams {
  using Plain = std::variant<KremerGrestSettings::Evaluator, FeneSettings::Evaluator, Harmonic>;

  AddEvaluators<Plain, BondPotential>::Type potential{};
  float longest_squared = 0;  ///< A bond that reaches this squared length is broken.
  bool replaces_pair = false;
  bool is_bounded = false;  ///< Whether the potential sets that length. If not, the box does.
};

/// The potential of a group that is larger than a bond.
using AngularParams =
    AddEvaluators<AddEvaluators<std::variant<>, AnglePotential>::Type, DihedralPotential>::Type;

template <class Params>
inline constexpr std::size_t plain_count = std::variant_size_v<typename Params::Plain>;

template <Scope S = Scope::full, class Params, class Real>
SESTON_HD Interaction<Real> evaluate(const Params& params, Real r2) {
  constexpr std::size_t most = S == Scope::plain ? plain_count<Params> : std::variant_npos;
  return dispatch<most>(params.potential, [r2](const auto& potential) { return potential(r2); });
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
