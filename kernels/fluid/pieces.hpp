// Copies regions of nodes into a flat buffer and back, for halos and checkpoints.
#pragma once

#include "kernels/fluid/format.hpp"
#include "kernels/fluid/lattice.hpp"
#include "seston/state.hpp"

namespace seston {

/// One group of a region's moments, as rows of nodes somewhere in a buffer.
struct NodePiece {
  Region region;  ///< In local coordinates.
  int group;
  int side;          ///< Not 0 if it crosses the Lees-Edwards boundary and must be shifted.
  Index first_item;  ///< The number of nodes in all earlier pieces.
  std::size_t byte_offset;
};

template <class Format>
struct CopyPieces {
  NodeArrays<Format> nodes;
  Lattice lattice;
  const NodePiece* pieces;
  Index piece_count;
  std::byte* buffer;
  bool to_buffer;

  SESTON_HD void operator()(Index item) const {
    const NodePiece piece =
        pieces[last_where(piece_count, [&](Index k) { return pieces[k].first_item <= item; })];
    const Index n = item - piece.first_item;
    Int3 node = piece.region.node(n);
    if (piece.side == 0) return copy_node(piece, n, lattice.index(node));

    // After the shift, the node may lie in the block and its halo once, twice or not at all.
    const int cells = lattice.cells.x;
    node.x = wrapped(lattice.global(0, node.x) + piece.side * lattice.slide, cells) -
             lattice.block.first.x - cells;
    for (; node.x < lattice.block.size.x + lattice.halo.x; node.x += cells)
      if (node.x >= -lattice.halo.x) copy_node(piece, n, lattice.index(node));
  }

 private:
  SESTON_HD void copy_node(const NodePiece& piece, std::size_t n, Index index) const {
    std::byte* const bytes = buffer + piece.byte_offset;
    auto* const pairs = reinterpret_cast<typename Format::Pair*>(bytes);
    if (piece.group == conserved_group) {
      copy(nodes.conserved[index], reinterpret_cast<Conserved<typename Format::Real>*>(bytes)[n]);
    } else if (piece.group == stress_group) {
      for (int k = 0; k < 2; ++k) copy(nodes.leading[index].pairs[k], pairs[3 * n + k]);
      copy(nodes.trailing[index], pairs[3 * n + 2]);
    } else {
      for (int k = 0; k < 4; ++k) copy(nodes.kinetic[index].pairs[k], pairs[5 * n + k]);
      copy(nodes.last_kinetic[index], pairs[5 * n + 4]);
    }
  }

  template <class T>
  SESTON_HD void copy(T& in_lattice, T& in_buffer) const {
    (to_buffer ? in_buffer : in_lattice) = to_buffer ? in_lattice : in_buffer;
  }
};

/// Adds the sliding image's velocity to the first halo layer beyond a Lees-Edwards boundary.
template <class Real>
struct BoostHalo {
  Conserved<Real>* nodes;
  Lattice lattice;
  Region layer;
  Real velocity;

  SESTON_HD void operator()(Index n) const {
    Conserved<Real>& node = nodes[lattice.index(layer.node(n))];
    node.momentum.x = fma(node.excess, velocity, node.momentum.x) + velocity;
  }
};

}  // namespace seston
