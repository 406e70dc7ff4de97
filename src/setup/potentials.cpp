#include "src/setup/potentials.hpp"

#include <cmath>
#include <limits>

namespace seston {
namespace {

float square(double value) { return static_cast<float>(value * value); }
float spring(double k, const Units& units) { return float(k * units.length / units.force()); }

LennardJones convert(const LennardJonesSettings& given, const Units& units) {
  const double epsilon = given.epsilon / units.energy();
  const double s6 = std::pow(given.sigma / given.cutoff, 6);
  return {float(epsilon), square(given.sigma / units.length), float(4 * epsilon * s6 * (s6 - 1))};
}
PairExtent extent(const LennardJonesSettings& given) {
  return {std::min(given.sigma, given.cutoff), given.cutoff, given.epsilon};
}

BondRule convert(const HarmonicSettings& given, const Units& units, double longest) {
  return {Harmonic{spring(given.k, units), float(given.length / units.length)}, square(longest)};
}
BondExtent extent(const HarmonicSettings& given, double kT) {
  return {given.length + (given.k > 0 ? 6 * std::sqrt(kT / given.k) : 0), false};
}

BondRule convert(const FeneSettings& given, const Units& units, double /*longest*/) {
  const float r_max_squared = square(given.r_max / units.length);
  return {Fene{spring(given.k, units), r_max_squared}, r_max_squared};
}
BondExtent extent(const FeneSettings& given, double /*kT*/) { return {given.r_max, true}; }

BondRule convert(const KremerGrestSettings& given, const Units& units, double /*longest*/) {
  const double cutoff = std::pow(2, 1.0 / 6) * given.sigma;
  const Fene fene{spring(given.k, units), square(given.r_max / units.length)};
  const LennardJones core = convert({given.epsilon, given.sigma, cutoff}, units);
  return {KremerGrest{fene, core, square(cutoff / units.length)}, fene.r_max_squared, true};
}
BondExtent extent(const KremerGrestSettings& given, double /*kT*/) { return {given.r_max, true}; }

}  // namespace

PairExtent extent_of(const PairSettings& pair) {
  return std::visit([](const auto& given) { return extent(given); }, pair.potential);
}

BondExtent extent_of(const BondSettings& bond, double kT) {
  return std::visit([kT](const auto& given) { return extent(given, kT); }, bond.potential);
}

PairRule make_rule(const PairSettings& pair, const Units& units) {
  const auto cutoff = float(extent_of(pair).cutoff / units.length);
  return std::visit(
      [&](const auto& given) {
        return PairRule{convert(given, units), cutoff};
      },
      pair.potential);
}

RepulsionRule make_rule(const ParticleType& type, const Units& units) {
  const double sigma = 2 * *type.wall_distance;
  return {convert({*type.wall_epsilon, sigma, std::pow(2, 1.0 / 6) * sigma}, units),
          float(*type.wall_distance / units.length)};
}

BondRule make_rule(const BondSettings& bond, const Units& units, double longest) {
  return std::visit([&](const auto& given) { return convert(given, units, longest); },
                    bond.potential);
}

double likeliest_length(const BondRule& bond, const PairRule& pair, double kT, double reach) {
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

}  // namespace seston
