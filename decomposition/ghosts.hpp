// Keeps copies of the particles that lie just outside a block.
#pragma once

#include <optional>

#include "decomposition/exchange.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

class Ghosts {
 public:
  /// Updates carry impulses if `box_in_cells`, the box in their fixed point, is given.
  Ghosts(const Neighbourhood& around, const std::optional<Int3>& box_in_cells);

  /// Chooses the particles within `width` of a face, and exchanges them. The store must be sorted.
  void choose(ParticleStore& store, const Ticks& width);

  /// The own particles of which another rank holds a copy.
  const Index* ghosted() const { return chosen_.view().items + sent_count_; }
  Index ghosted_count() const { return ghosted_count_; }

  /// Sends those particles' next sites and impulses.
  void start_update(const ParticleStore& store);
  void finish_update(ParticleStore& store);

  std::size_t outgoing_bytes() const { return exchange_.outgoing_bytes(); }

 private:
  Bounds block_;
  std::optional<Int3> box_in_cells_;
  Exchange exchange_;
  Buckets chosen_;
  GhostRoutes routes_{};
  Index sent_count_ = 0;
  Index ghosted_count_ = 0;
};

}  // namespace seston
