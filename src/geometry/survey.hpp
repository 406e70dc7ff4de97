// Measures the whole geometry, to refuse what cannot be meant and to report the rest.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "src/geometry/wall_map.hpp"

namespace seston {

/// The sums of all ranks' tallies. Collective.
std::vector<WallTally> sum_tallies(std::vector<WallTally> tallies, const Communicator& ranks);

/// Given the tallies of a fluid's whole box, throws InputError for a solid that the fluid would not
/// notice, a box without fluid, and inlets or outlets that cannot work.
void check_tallies(const Case& resolved, const Solids& solids,
                   const std::vector<WallTally>& tallies);

/// The volume fraction of each wall, sampled at about `points` points, and at least once in each
/// cell of a fluid. Collective.
std::vector<double> volume_fractions(const Case& resolved, const Solids& solids, double points,
                                     const Communicator& ranks);

/// Checks the geometry, and gives lines on the porosity and each solid. Collective.
std::string survey_geometry(const Case& resolved, const Solids& solids, const Communicator& ranks);

/// Writes a VTKHDF image in which each point holds 0, or its solid's number from 1. Collective.
void write_geometry(const std::filesystem::path& path, const Case& resolved, const Solids& solids,
                    const Communicator& ranks);

}  // namespace seston
