// Finds the sets of beads that bonds connect, without gathering them on one rank.
#pragma once

#include <vector>

#include "decomposition/id_rows.hpp"

namespace seston {

/// A connected set with more beads than this is a network, and no chain.
inline constexpr std::int64_t max_chain_beads = 100'000;

/// Given a shift from each bond end's bead to its partner, the sum of the shifts on a path to each
/// row from the lowest id of its set. The paths do not depend on the ranks. Collective.
std::vector<Int3> sum_along_bonds(const Communicator& ranks, const IdRows& rows,
                                  const LocalSnapshot& share, const std::vector<Int3>& shifts);

struct ChainDistribution {
  static constexpr int no_chain = -1;

  /// For each row, the rank that is to hold its whole chain. The ranks get about equally many
  /// beads, in runs of chains that are ordered by their lowest ids.
  std::vector<int> holders;
  std::int64_t chain_count = 0;
  std::int64_t largest_set = 0;
};

/// Takes this rank's rows with their bond ends. Collective.
ChainDistribution distribute_chains(const Communicator& ranks, const IdRows& rows,
                                    const LocalSnapshot& share);

}  // namespace seston
