// Copies regions of nodes into a flat buffer and back, for halos and checkpoints.
#pragma once

#include "kernels/fluid/format.hpp"
#include "kernels/fluid/lattice.hpp"

namespace seston {

/// The conserved moments or the stress of a region, as rows of nodes somewhere in a buffer.
struct Piece {
  Region region;  ///< In local coordinates.
  bool is_stress;
  Index first_item;  ///< The nodes of all pieces before it.
  std::size_t byte_offset;
};

template <class Format>
struct CopyPieces {
  NodeArrays<Format> nodes;
  Lattice lattice;
  const Piece* pieces;
  Index piece_count;
  std::byte* buffer;
  bool to_buffer;

  SESTON_HD void operator()(Index item) const {
    Index low = 0;
    for (Index high = piece_count; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (pieces[middle].first_item <= item ? low : high) = middle;
    }
    const Piece piece = pieces[low];
    const std::size_t n = item - piece.first_item;
    const Index place = lattice.place(piece.region.node(static_cast<Index>(n)));
    if (piece.is_stress) {
      auto* const pairs = reinterpret_cast<typename Format::Pair*>(buffer + piece.byte_offset);
      copy(nodes.leading[place].first, pairs[3 * n]);
      copy(nodes.leading[place].second, pairs[3 * n + 1]);
      copy(nodes.trailing[place], pairs[3 * n + 2]);
    } else {
      using Node = Conserved<typename Format::Real>;
      copy(nodes.conserved[place], reinterpret_cast<Node*>(buffer + piece.byte_offset)[n]);
    }
  }

 private:
  template <class T>
  SESTON_HD void copy(T& in_lattice, T& in_buffer) const {
    (to_buffer ? in_buffer : in_lattice) = to_buffer ? in_lattice : in_buffer;
  }
};

}  // namespace seston
