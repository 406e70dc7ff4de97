// Finds the sets of beads that bonds connect, without gathering them on one rank.
#pragma once

#include <vector>

#include "decomposition/id_rows.hpp"

namespace seston {

/// A connected set with more beads than this is a network, and no chain.
inline constexpr std::int64_t most_chain_beads = 100'000;

/// The place of an id that is among `beads`, which are in id order.
std::size_t place_of(const std::vector<ParticleState>& beads, ParticleId id);

struct ChainDeal {
  static constexpr int no_chain = -1;

  /// For each row, the rank that is to hold its whole chain. The ranks get about equally many
  /// beads, in runs of chains that are ordered by their lowest ids.
  std::vector<int> holders;
  std::int64_t chain_count = 0;
  std::int64_t largest_set = 0;
};

/// Takes this rank's rows with their bond ends. Collective.
ChainDeal deal_chains(const Ranks& ranks, const IdRows& rows, const ParticleShare& share);

}  // namespace seston
