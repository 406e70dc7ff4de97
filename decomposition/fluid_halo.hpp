// Fills the layers of nodes around a block from its neighbours.
#pragma once

#include "decomposition/exchange.hpp"
#include "kernels/fluid/node_store.hpp"

namespace seston {

/// The first layer gets all moments, for streaming. Deeper layers are only interpolated by
/// particles, and get density and momentum.
class FluidHalo {
 public:
  FluidHalo(const Domain& domain, const Lattice& lattice, const NodeLayout& layout);

  /// Sends the block's outer layers. The rest of it may change until finish().
  void start(const NodeStore& nodes);

  /// Does nothing if no halo is under way.
  void finish(NodeStore& nodes);

  std::size_t outgoing_bytes() const { return exchange_.outgoing_bytes(); }

 private:
  Exchange exchange_;
  NodePieces outgoing_;
  NodePieces incoming_;
  bool is_under_way_ = false;
};

/// A block, split into the outer layers that are sent and the rest, which may be empty.
struct BoundaryAndInterior {
  std::vector<Region> boundary;
  Region interior;
};
BoundaryAndInterior split_block(const Lattice& lattice);

}  // namespace seston
