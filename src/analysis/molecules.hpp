// Finds the sets of beads that bonds connect, without gathering them on one rank.
#pragma once

#include <vector>

#include "decomposition/id_rows.hpp"

namespace seston {

/// A connected set with more beads than this is a network, not a chain.
inline constexpr std::int64_t max_chain_beads = 100'000;

/// `shifts` has the image shift along each half-bond. Returns, for each bead, the sum of the shifts
/// along a path from the lowest id of its molecule. The paths do not depend on the ranks.
/// Collective.
std::vector<Int3> sum_along_bonds(const Communicator& ranks, const IdRows& rows,
                                  const LocalSnapshot& share, const std::vector<Int3>& shifts);

struct ChainDistribution {
  static constexpr int no_chain = -1;

  /// For each row, the rank that is to hold its whole chain. The ranks get about equally many
  /// beads, in ranges of chains that are ordered by their lowest ids.
  std::vector<int> holders;
  std::int64_t chain_count = 0;
  std::int64_t largest_set = 0;
};

/// Takes this rank's range of ids with their bonds. Collective.
ChainDistribution distribute_chains(const Communicator& ranks, const IdRows& rows,
                                    const LocalSnapshot& share);

}  // namespace seston
