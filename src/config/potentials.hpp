// Turns a case's potentials into the parameters that kernels take, and derives lengths from them.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// `spacing` is the particles' mean spacing, which limits the contact distance of a soft potential.
PairExtent extent_of(const PairSettings& pair, double kT, double spacing = INFINITY);

inline double mean_spacing(const Double3& box, std::int64_t particles) {
  return std::cbrt(volume_of(box) / double(std::max<std::int64_t>(particles, 1)));
}

/// The pair of two types, in either order, or null if they have none.
const PairSettings* pair_between(const Case& settings, const std::string& type,
                                 const std::string& other);

BondExtent extent_of(const BondSettings& bond, double kT);

/// A table's pieces are added to `spline`, which must have room for them.
PairParams make_params(const PairSettings& pair, const Units& units,
                       std::vector<SplinePiece>& spline);

/// For a type whose repulsion from walls is resolved.
RepulsionParams make_params(const ParticleType& type, const Units& units);

/// A bond that has no limit of its own breaks at `longest`, in the engine's units.
BondParams make_params(const BondSettings& bond, const Units& units, double longest);

/// The likeliest length of a bond, with its particles' pair potential. All in the engine's units.
double likeliest_length(const BondParams& bond, const PairParams& pair, double kT, double reach);

/// The length of a generated chain's bonds, in the engine's units.
double bond_length(const Case& settings, const Model& model, const ChainSource& chains);
/// The distance at which two types touch, in the engine's units.
double contact_distance(const Case& settings, const Model& model, std::size_t type,
                        std::size_t other);

/// The second derivative of a pair's or a bond's energy.
template <class Params>
double stiffness(const Params& params, double r) {
  const auto force = [&](double at) { return evaluate(params, at * at).force_over_r * at; };
  const double step = 1e-5 * r;
  return (force(r - step) - force(r + step)) / (2 * step);
}

}  // namespace seston
