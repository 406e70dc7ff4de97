// Keeps copies of the particles that lie just outside a block.
#pragma once

#include <optional>

#include "decomposition/exchange.hpp"
#include "kernels/particles/pack_buffers.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

class Ghosts {
 public:
  /// Updates carry impulses if there is a lattice.
  Ghosts(const Domain& domain, const std::optional<LatticeMap>& lattice);

  /// Chooses the particles within `width` of a face, and exchanges them. The store must be sorted.
  void choose(ParticleStore& store, const FixedPosition& width, const ShearStep& shear);

  /// The local particles of which another rank holds a ghost.
  const Index* ghosted() const { return chosen_.view().items + sent_count_; }
  Index ghosted_count() const { return ghosted_count_; }

  /// Sends the new compact positions and the impulses of the ghosted particles.
  void start_update(const ParticleStore& store, const ShearStep& shear);
  void finish_update(ParticleStore& store);

  std::size_t outgoing_bytes() const { return exchange_.outgoing_bytes(); }

 private:
  GhostRoutes routes() const {
    return {chosen_.view(), routes_.box_shifts(), Index(routes_.map().count())};
  }

  Bounds block_;
  const Routes& routes_;
  std::optional<LatticeMap> lattice_;
  Exchange exchange_;
  Buckets chosen_;

  Index sent_count_ = 0;
  Index ghosted_count_ = 0;
};

}  // namespace seston
