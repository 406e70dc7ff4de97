// What set-up works out for a table of energies, and for other potentials with no sigma.
#pragma once

#include <vector>

#include "src/config/potentials.hpp"

namespace seston {

/// A cubic Hermite spline through the points, in the engine's units. Its force is continuous, each
/// piece depends on the six nearest points only, and it is monotone where the points are.
std::vector<SplinePiece> fit_spline(const TableSettings& table, const Units& units);

/// Particles touch where the energy has risen above its lowest by kT, or by the well's depth, or
/// at their mean spacing if that is closer.
PairExtent extent_of_curve(const TableSettings& points, double kT, double spacing);

}  // namespace seston
