#include "src/config/potentials.hpp"

#include <cmath>
#include <limits>

namespace seston {

const PairSettings* pair_between(const Case& settings, const std::string& type,
                                 const std::string& other) {
  for (const PairSettings& pair : settings.pairs)
    if (std::minmax(pair.types[0], pair.types[1]) == std::minmax(type, other)) return &pair;
  return nullptr;
}

PairExtent extent_of(const PairSettings& pair, double kT, double spacing) {
  return std::visit([=](const auto& given) { return given.extent(kT, spacing); }, pair.potential);
}

BondExtent extent_of(const BondSettings& bond, double kT) {
  return std::visit([kT](const auto& given) { return given.extent(kT); }, bond.potential);
}

PairParams make_params(const PairSettings& pair, const Units& units,
                       std::vector<SplinePiece>& spline) {
  const auto cutoff = float(extent_of(pair, 0).cutoff / units.length);
  return std::visit(
      [&]<class Settings>(const Settings& given) -> PairParams {
        if constexpr (std::is_same_v<Settings, TableSettings>) {
          const std::vector<SplinePiece> pieces = given.fit_spline(units);
          return {Tabulated{&*spline.insert(spline.end(), pieces.begin(), pieces.end()),
                            Index(pieces.size())},
                  cutoff};
        } else {
          return {given.convert(units), cutoff};
        }
      },
      pair.potential);
}

RepulsionParams make_params(const ParticleType& type, const Units& units) {
  return {wca(*type.wall_epsilon, 2 * *type.wall_distance).convert(units),
          float(*type.wall_distance / units.length)};
}

BondParams make_params(const BondSettings& bond, const Units& units, double longest) {
  const BondExtent extent = extent_of(bond, 0);
  BondParams params{.longest_squared = extent.is_bounded ? squared_length(extent.reach, units)
                                                         : float(longest * longest),
                    .replaces_pair = extent.replaces_pair,
                    .is_bounded = extent.is_bounded};
  std::visit([&](const auto& given) { params.potential = given.convert(units); }, bond.potential);
  return params;
}

double likeliest_length(const BondParams& bond, const PairParams& pair, double kT, double reach) {
  constexpr int samples = 4096;
  const double cutoff = bond.replaces_pair ? 0 : pair.cutoff;
  const double end = std::min(2 * std::max(reach, cutoff), std::sqrt(double{bond.longest_squared}));
  double best = 0;
  double lowest = std::numeric_limits<double>::infinity();
  for (int k = 1; k < samples; ++k) {
    const double r = end * k / samples;
    const double energy =
        evaluate(bond, r * r).energy + (r < cutoff ? evaluate(pair, r * r).energy : 0);
    const double free_energy = energy - 2 * kT * std::log(r);
    if (!(free_energy < lowest)) continue;
    lowest = free_energy;
    best = r;
  }
  return best;
}

double bond_length(const Case& settings, const Model& model, const ChainSource& chains) {
  const std::size_t type = index_of(settings.types, chains.type);
  return likeliest_length(model.bonds[index_of(settings.bonds, chains.bond)],
                          model.pairs[type * model.types.size() + type], model.kT,
                          model.interaction_length());
}

double contact_distance(const Case& settings, const Model& model, std::size_t type,
                        std::size_t other) {
  const PairSettings* const pair =
      pair_between(settings, settings.types[type].name, settings.types[other].name);
  if (pair == nullptr) return 0;
  // Particles that repel each other far less than kT come closer than they touch.
  const PairExtent extent =
      extent_of(*pair, settings.run.kT, mean_spacing(model.case_box, model.particle_count));
  const double softness = extent.energy < settings.run.kT / 20
                              ? 20 * extent.energy / settings.run.kT
                          : extent.energy > 0 ? 1
                                              : 0;
  return extent.contact * std::pow(softness, 1.0 / 12) / model.units.length;
}

}  // namespace seston
