#include "kernels/fluid/node_store.hpp"

#include "kernels/core/launch.hpp"

namespace seston {

std::size_t NodePieces::add(const Region& region, int group, int side) {
  constexpr std::size_t alignment = 16;
  const std::size_t node_bytes = group_bytes(precision_, group);
  const std::size_t bytes = (region.volume() * node_bytes + alignment - 1) / alignment * alignment;
  pieces_.push_back({.region = region,
                     .group = group,
                     .side = side,
                     .first_item = item_count_,
                     .byte_offset = bytes_});
  on_device_.upload(pieces_);
  item_count_ += static_cast<Index>(region.volume());
  bytes_ += bytes;
  return bytes;
}

NodeStore::NodeStore(Device& device, const Lattice& lattice, const NodeLayout& layout)
    : lattice_(lattice), layout_(layout), memory_(device, lattice.stored_count() * layout.bytes()) {
  memory_.set_to_zero();
}

void NodeStore::clear_conserved() {
  memory_.fill_bytes(0, lattice_.stored_count() * group_bytes(precision(), conserved_group));
}

void NodeStore::copy(const NodePieces& pieces, std::byte* buffer, bool to_buffer) const {
  with_format(precision(), [&]<class Format>(Format) {
    for_each(memory_.device(), pieces.item_count_,
             CopyPieces<Format>{.nodes = arrays<Format>(),
                                .lattice = lattice_,
                                .pieces = pieces.on_device_.data(),
                                .piece_count = static_cast<Index>(pieces.pieces_.size()),
                                .buffer = buffer,
                                .to_buffer = to_buffer});
  });
}

}  // namespace seston
