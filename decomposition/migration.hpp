// Sends particles that have left a block, with their groups, to the rank that now owns them.
#pragma once

#include "decomposition/exchange.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

class Migration {
 public:
  explicit Migration(const Domain& domain);

  /// Passes each particle that is outside the block on to the next one, and returns how many came
  /// here. Once all are in their own blocks, the store must be sorted.
  Index run(ParticleStore& store);

 private:
  Bounds block_;
  RouteMap map_;
  Exchange exchange_;
  Buckets leaving_;
};

/// Sends particles from anywhere to their ranks, through the host. Their groups follow them.
LocalSnapshot send_to_owners(LocalSnapshot share, const Communicator& ranks, const RankGrid& grid);

}  // namespace seston
