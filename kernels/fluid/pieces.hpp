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
  Index first_item;  ///< The nodes of all pieces before it.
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
    Index low = 0;
    for (Index high = piece_count; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (pieces[middle].first_item <= item ? low : high) = middle;
    }
    const NodePiece piece = pieces[low];
    const std::size_t n = item - piece.first_item;
    const Index place = lattice.place(piece.region.node(static_cast<Index>(n)));
    std::byte* const bytes = buffer + piece.byte_offset;
    auto* const pairs = reinterpret_cast<typename Format::Pair*>(bytes);
    if (piece.group == conserved_group) {
      copy(nodes.conserved[place], reinterpret_cast<Conserved<typename Format::Real>*>(bytes)[n]);
    } else if (piece.group == stress_group) {
      for (int k = 0; k < 2; ++k) copy(nodes.leading[place].pairs[k], pairs[3 * n + k]);
      copy(nodes.trailing[place], pairs[3 * n + 2]);
    } else {
      for (int k = 0; k < 4; ++k) copy(nodes.kinetic[place].pairs[k], pairs[5 * n + k]);
      copy(nodes.last_kinetic[place], pairs[5 * n + 4]);
    }
  }

 private:
  template <class T>
  SESTON_HD void copy(T& in_lattice, T& in_buffer) const {
    (to_buffer ? in_buffer : in_lattice) = to_buffer ? in_lattice : in_buffer;
  }
};

}  // namespace seston
