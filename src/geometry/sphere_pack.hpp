// Random packs of overlapping spheres.
#pragma once

#include <cstdint>
#include <vector>

#include "src/geometry/unit_cell.hpp"

namespace seston {

/// Adds spheres at independent, uniform places until only `porosity` of the box is left. They also
/// reach in from beyond closed faces, so that the pack is as dense there. Throws InputError.
std::vector<Double3> random_centers(const UnitCell& domain, double radius, double porosity,
                                    std::uint64_t seed);

}  // namespace seston
