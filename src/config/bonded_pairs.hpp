// The pair potentials between the two beads of a bond.
#pragma once

#include "src/config/resolve.hpp"

namespace seston {

/// The pair of each two types that the bond may join, or null where they have none. A data file's
/// bonds may join any of its types.
std::vector<const PairSettings*> pairs_under(const BondSettings& bond,
                                             const ResolvedCase& resolved);

/// A Kremer-Grest bond with `keep_pair` becomes a FENE bond if the pairs have its WCA core, so that
/// the core counts once. Throws InputError if they have another core, or only some have one.
void resolve_kept_pairs(ResolvedCase& resolved);

}  // namespace seston
