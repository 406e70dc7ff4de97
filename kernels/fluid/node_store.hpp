// Owns one copy of a rank's nodes, whatever their precision.
#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "kernels/fluid/pieces.hpp"
#include "seston/state.hpp"

namespace seston {

/// What is stored of a node.
struct NodeLayout {
  Precision precision;
  bool has_kinetic;

  int groups() const { return has_kinetic ? moment_group_count : kinetic_group; }

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (int group = 0; group < groups(); ++group) sum += group_bytes(precision, group);
    return sum;
  }
};

/// Regions of nodes that are packed one after the other into a buffer.
class NodePieces {
 public:
  NodePieces(Device& device, Precision precision) : precision_(precision), on_device_(device) {}

  /// Appends a region, and returns its size in bytes.
  std::size_t add(const Region& region, int group, int side = 0);

  std::size_t bytes() const { return bytes_; }

 private:
  friend class NodeStore;

  Precision precision_;
  std::vector<NodePiece> pieces_;
  Buffer<NodePiece> on_device_;
  Index item_count_ = 0;
  std::size_t bytes_ = 0;
};

class NodeStore {
 public:
  /// Starts with the fluid at rest.
  NodeStore(Device& device, const Lattice& lattice, const NodeLayout& layout);

  Device& device() const { return memory_.device(); }
  const Lattice& lattice() const { return lattice_; }
  void set_slide(int cells) { lattice_.slide = cells % lattice_.cells.x; }
  const NodeLayout& layout() const { return layout_; }
  Precision precision() const { return layout_.precision; }

  template <class Format>
  NodeArrays<Format> arrays() const {
    return NodeArrays<Format>::within(memory_.data(), lattice_.stored_count(), layout_.has_kinetic);
  }

  template <class Real>
  Conserved<Real>* conserved() const {
    return reinterpret_cast<Conserved<Real>*>(memory_.data());
  }

  void clear_conserved();
  void pack(const NodePieces& pieces, std::byte* buffer) const { copy(pieces, buffer, true); }
  void unpack(const NodePieces& pieces, std::byte* buffer) { copy(pieces, buffer, false); }

 private:
  void copy(const NodePieces& pieces, std::byte* buffer, bool to_buffer) const;

  Lattice lattice_;
  NodeLayout layout_;
  Buffer<std::byte> memory_;
};

}  // namespace seston
