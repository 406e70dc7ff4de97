// What `seston check` and the start of a run say about a case.
#pragma once

#include <string>

#include "seston/placement.hpp"
#include "src/config/resolve.hpp"

namespace seston {

/// Several lines on lattice units, stability numbers, bead radii, blocks and memory for a run on
/// `rank_count` ranks. Without the coupling's `iterations`, it estimates them.
/// Throws InputError if the blocks would be too thin.
std::string summarize(const ResolvedCase& resolved, int rank_count, const Placement& placement,
                      std::optional<int> iterations = {});

}  // namespace seston
