#include "src/config/bonded_pairs.hpp"

#include <fmt/format.h>

#include "io/case/case_file.hpp"
#include "src/config/potentials.hpp"

namespace seston {
namespace {

/// The epsilon and sigma of a pair's Lennard-Jones core, or zeros.
std::pair<double, double> core_of(const PairSettings* pair) {
  if (pair == nullptr) return {};
  return std::visit(
      [](const auto& given) -> std::pair<double, double> {
        if constexpr (requires { given.sigma; })
          if (given.epsilon > 0) return {given.epsilon, given.sigma};
        return {};
      },
      pair->potential);
}

bool makes_bond(const ParticleSource& source, const std::string& bond) {
  if (const auto* chains = std::get_if<ChainSource>(&source.kind))
    return chains->bond == bond && chains->count > 0 && chains->length > 1;
  // A data file names its bonds as it does its types, by numbers.
  return std::holds_alternative<LammpsSource>(source.kind) && may_have_type(source, bond);
}

}  // namespace

std::vector<const PairSettings*> pairs_under(const BondSettings& bond,
                                             const ResolvedCase& resolved) {
  const Case& settings = resolved.settings;
  std::vector<const PairSettings*> pairs;
  for (const ParticleSource& source : settings.particles) {
    if (!resolved.usage.has(bond) || !makes_bond(source, bond.name)) continue;
    std::vector<std::string> types;
    for (const ParticleType& type : settings.types) {
      if (!resolved.usage.has(type) || !may_have_type(source, type.name)) continue;
      types.push_back(type.name);
      for (const std::string& other : types) {
        const PairSettings* const pair = pair_between(settings, type.name, other);
        if (std::ranges::find(pairs, pair) == pairs.end()) pairs.push_back(pair);
      }
    }
  }
  return pairs;
}

void resolve_kept_pairs(ResolvedCase& resolved) {
  for (BondSettings& bond : resolved.settings.bonds) {
    const auto* given = std::get_if<KremerGrestSettings>(&bond.potential);
    if (given == nullptr || !given->keep_pair || given->epsilon == 0) continue;
    const std::vector<const PairSettings*> pairs = pairs_under(bond, resolved);
    const auto all_have = [&](const std::pair<double, double>& core) {
      return std::ranges::all_of(pairs, [&](const auto* pair) { return core_of(pair) == core; });
    };
    if (all_have({})) continue;
    if (!all_have({given->epsilon, given->sigma})) {
      throw resolved.settings.error(
          "bonds." + bond.name + ".keep_pair",
          "would add two repulsive cores. The pairs of the bonded types must all have this bond's "
          "epsilon and sigma, or all have no core. Otherwise use potential = \"fene\", which has "
          "no "
          "core and keeps the pair");
    }
    bond.potential = FeneSettings{given->k, given->r_max};
  }
}

}  // namespace seston
