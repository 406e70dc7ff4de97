// Owns one copy of a rank's nodes, whatever their precision.
#pragma once

#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/fluid/pieces.hpp"
#include "seston/state.hpp"

namespace seston {

constexpr std::size_t piece_bytes(Precision precision, bool is_stress) {
  return is_stress ? stress_mode_count * stress_bytes(precision) : 4 * conserved_bytes(precision);
}

/// Pieces that lie one after the other in a buffer.
class PieceList {
 public:
  PieceList(Device& device, Precision precision) : precision_(precision), on_device_(device) {}

  /// Returns the bytes that it takes.
  std::size_t add(const Region& region, bool is_stress);

  std::size_t bytes() const { return bytes_; }

 private:
  friend class NodeStore;

  Precision precision_;
  std::vector<Piece> pieces_;
  Buffer<Piece> on_device_;
  Index item_count_ = 0;
  std::size_t bytes_ = 0;
};

class NodeStore {
 public:
  /// The fluid is at rest.
  NodeStore(Device& device, const Lattice& lattice, Precision precision);

  static std::size_t bytes_a_node(Precision precision) {
    return piece_bytes(precision, false) + piece_bytes(precision, true);
  }

  Device& device() const { return memory_.device(); }
  const Lattice& lattice() const { return lattice_; }
  Precision precision() const { return precision_; }

  template <class Format>
  NodeArrays<Format> arrays() const {
    return NodeArrays<Format>::within(memory_.data(), lattice_.stored_count());
  }

  template <class Real>
  Conserved<Real>* conserved() const {
    return arrays<PlainFormat<Real>>().conserved;
  }

  void clear_conserved();
  void pack(const PieceList& pieces, std::byte* buffer) const { copy(pieces, buffer, true); }
  void unpack(const PieceList& pieces, std::byte* buffer) { copy(pieces, buffer, false); }

 private:
  void copy(const PieceList& pieces, std::byte* buffer, bool to_buffer) const;

  Lattice lattice_;
  Precision precision_;
  Buffer<std::byte> memory_;
};

}  // namespace seston
