// Hands particles that have left a block, with their bonds, to the rank that now holds them.
#pragma once

#include "decomposition/exchange.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

class Migration {
 public:
  explicit Migration(const Neighbourhood& around);

  /// No particle may have gone further than the next block. The store must be sorted afterwards.
  void run(ParticleStore& store);

 private:
  Bounds block_;
  RouteMap map_;
  Exchange exchange_;
  Buckets leaving_;
};

/// Sends particles from anywhere to their ranks, through the host. Ends follow their particle.
ParticleShare send_to_owners(ParticleShare share, const Ranks& ranks, const RankGrid& grid);

}  // namespace seston
