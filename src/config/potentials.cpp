#include "src/config/potentials.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "src/init/soft_pairs.hpp"

namespace seston {
namespace {

float square(double value) { return static_cast<float>(value * value); }
float spring(double k, const Units& units) { return float(k * units.length / units.force()); }

LennardJones convert(const LennardJonesSettings& given, const Units& units) {
  const double epsilon = given.epsilon / units.energy();
  const double s6 = std::pow(given.sigma / given.cutoff, 6);
  return {float(epsilon), square(given.sigma / units.length), float(4 * epsilon * s6 * (s6 - 1))};
}
PairExtent extent(const LennardJonesSettings& given, double /*kT*/, double /*spacing*/) {
  const double contact = std::min(given.sigma, given.cutoff);
  return {contact, given.cutoff, given.epsilon, contact};
}

double screened(const YukawaSettings& given, double r) {
  return given.prefactor * std::exp(-r / given.screening_length) / r;
}

Yukawa convert(const YukawaSettings& given, const Units& units) {
  const LennardJonesSettings core = wca(given.epsilon, given.sigma);
  return {float(given.prefactor / (units.energy() * units.length)),
          float(units.length / given.screening_length),
          float(screened(given, given.cutoff) / units.energy()),
          given.sigma > 0 ? convert(core, units) : LennardJones{},
          square(core.cutoff / units.length)};
}

PairExtent extent(const YukawaSettings& given, double kT, double spacing) {
  if (given.sigma > 0) {
    return {given.sigma, given.cutoff,
            std::max(given.epsilon, std::abs(screened(given, given.sigma))), given.sigma};
  }
  TableSettings curve;
  for (int k = 4; k <= 256; ++k)
    curve.energies.push_back(
        std::abs(screened(given, curve.distances.emplace_back(given.cutoff * k / 256))));
  return extent_of_curve(curve, kT, spacing);
}

PairExtent extent(const TableSettings& given, double kT, double spacing) {
  return extent_of_curve(given, kT, spacing);
}

HarmonicAngle convert(const HarmonicAngleSettings& given, const Units& units) {
  return {given.k / units.energy(), given.angle * std::numbers::pi / 180};
}

CosineAngle convert(const CosineAngleSettings& given, const Units& units) {
  return {given.k / units.energy()};
}

BondParams convert(const HarmonicSettings& given, const Units& units, double longest) {
  return {Harmonic{spring(given.k, units), float(given.length / units.length)}, square(longest)};
}
BondExtent extent(const HarmonicSettings& given, double kT) {
  return {given.length + (given.k > 0 ? 6 * std::sqrt(kT / given.k) : 0), false};
}

BondParams convert(const FeneSettings& given, const Units& units, double /*longest*/) {
  const float r_max_squared = square(given.r_max / units.length);
  return {Fene{spring(given.k, units), r_max_squared}, r_max_squared};
}
BondExtent extent(const FeneSettings& given, double /*kT*/) { return {given.r_max, true}; }

BondParams convert(const KremerGrestSettings& given, const Units& units, double /*longest*/) {
  const LennardJonesSettings core = wca(given.epsilon, given.sigma);
  const Fene fene{spring(given.k, units), square(given.r_max / units.length)};

  return {KremerGrest{fene, convert(core, units), square(core.cutoff / units.length)},
          fene.r_max_squared, !given.keep_pair};
}
BondExtent extent(const KremerGrestSettings& given, double /*kT*/) { return {given.r_max, true}; }

}  // namespace

LennardJonesSettings wca(double epsilon, double sigma) {
  return {epsilon, sigma, std::pow(2, 1.0 / 6) * sigma};
}

const PairSettings* pair_between(const Case& settings, const std::string& type,
                                 const std::string& other) {
  for (const PairSettings& pair : settings.pairs)
    if (std::minmax(pair.types[0], pair.types[1]) == std::minmax(type, other)) return &pair;
  return nullptr;
}

PairExtent extent_of(const PairSettings& pair, double kT, double spacing) {
  return std::visit([=](const auto& given) { return extent(given, kT, spacing); }, pair.potential);
}

BondExtent extent_of(const BondSettings& bond, double kT) {
  return std::visit([kT](const auto& given) { return extent(given, kT); }, bond.potential);
}

PairParams make_params(const PairSettings& pair, const Units& units,
                       std::vector<SplinePiece>& spline) {
  const auto cutoff = float(extent_of(pair, 0).cutoff / units.length);
  return std::visit(
      [&]<class Settings>(const Settings& given) -> PairParams {
        if constexpr (std::is_same_v<Settings, TableSettings>) {
          const std::vector<SplinePiece> pieces = fit_spline(given, units);
          return {Tabulated{&*spline.insert(spline.end(), pieces.begin(), pieces.end()),
                            Index(pieces.size())},
                  cutoff};
        } else {
          return {convert(given, units), cutoff};
        }
      },
      pair.potential);
}

AngleParams make_params(const AngleSettings& angle, const Units& units) {
  return std::visit([&](const auto& given) { return AngleParams(convert(given, units)); },
                    angle.potential);
}

RepulsionParams make_params(const ParticleType& type, const Units& units) {
  return {convert(wca(*type.wall_epsilon, 2 * *type.wall_distance), units),
          float(*type.wall_distance / units.length)};
}

BondParams make_params(const BondSettings& bond, const Units& units, double longest) {
  return std::visit([&](const auto& given) { return convert(given, units, longest); },
                    bond.potential);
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
