#include "io/checkpoint/plane_group.hpp"

#include <algorithm>
#include <cstring>

#include "decomposition/communicator.hpp"
#include "io/hdf5/slab.hpp"

namespace seston {
namespace {

constexpr hsize_t piece_nodes = 1 << 20;

/// Copies the nodes that two slabs share.
void copy_overlap(const FluidSlab& from, FluidSlab& to) {
  const Region both = overlap(from.region, to.region);
  for (const auto array : slab_groups) {
    for (std::int64_t n = 0; n < both.volume() && !(to.*array).empty(); n += both.size.x) {
      const std::size_t node_bytes = (to.*array).size() / to.region.volume();
      const auto offset = [&](const Region& region) {
        return node_bytes * region.index(both.node(static_cast<std::uint32_t>(n)));
      };
      std::memcpy(&(to.*array)[offset(to.region)], &(from.*array)[offset(from.region)],
                  both.size.x * node_bytes);
    }
  }
}

}  // namespace

PlaneGroup::PlaneGroup(const Int3& cells, const Region& block, Precision precision, int groups,
                       const Communicator& ranks)
    : precision_(precision),
      groups_(groups),
      group_(ranks.split(block.size.z > 0 ? block.first.z : cells.z)) {
  own_ = group_.rank();
  size_ = group_.size();
  blocks_ = group_.gather(std::vector{block});

  const Region planes{{0, 0, block.first.z}, {cells.x, cells.y, block.size.z}};
  for (const hdf5::Slab& piece : hdf5::split(hdf5::slab_of(planes), piece_nodes))
    pieces_.push_back(hdf5::region_of(piece));
  rounds_ = ranks.max((pieces_.size() + size_ - 1) / size_);
}

Region PlaneGroup::piece_of(std::size_t round, int member) const {
  const std::size_t place = round * size_ + member;
  return place < pieces_.size() ? pieces_[place] : Region{};
}

void PlaneGroup::shape(FluidSlab& slab, const Region& region) const {
  slab.precision = precision_;
  slab.region = region;
  for (int group = 0; group < groups_; ++group)
    (slab.*slab_groups[group]).resize(region.volume() * group_bytes(precision_, group));
}

void PlaneGroup::prepare(std::size_t round, FluidSlab& piece) const {
  shape(piece, piece_of(round, own_));
}

void PlaneGroup::swap_parts(int to, int from) {
  if (to == own_) return std::swap(outgoing_, incoming_);
  for (const auto array : slab_groups) {
    MPI_Sendrecv((outgoing_.*array).data(), static_cast<int>((outgoing_.*array).size()), MPI_BYTE,
                 to, 0, (incoming_.*array).data(), static_cast<int>((incoming_.*array).size()),
                 MPI_BYTE, from, 0, group_.handle(), MPI_STATUS_IGNORE);
  }
}

void PlaneGroup::gather(std::size_t round,
                        const std::function<void(const Region&, FluidSlab&)>& fetch,
                        FluidSlab& piece) {
  if (size_ == 1) {
    if (piece.region.volume() > 0) fetch(piece_of(round, own_), piece);
    return;
  }
  for (int turn = 0; turn < size_; ++turn) {
    const int to = (own_ + turn) % size_;
    const int from = (own_ + size_ - turn) % size_;
    const Region part = overlap(blocks_[own_], piece_of(round, to));
    shape(outgoing_, part);
    if (part.volume() > 0) fetch(part, outgoing_);
    shape(incoming_, overlap(blocks_[from], piece.region));
    swap_parts(to, from);
    copy_overlap(incoming_, piece);
  }
}

void PlaneGroup::scatter(std::size_t round, const FluidSlab& piece,
                         const std::function<void(const FluidSlab&)>& take) {
  if (size_ == 1) {
    if (piece.region.volume() > 0) take(piece);
    return;
  }
  for (int turn = 0; turn < size_; ++turn) {
    const int to = (own_ + turn) % size_;
    const int from = (own_ + size_ - turn) % size_;
    shape(outgoing_, overlap(blocks_[to], piece.region));
    copy_overlap(piece, outgoing_);
    shape(incoming_, overlap(blocks_[own_], piece_of(round, from)));
    swap_parts(to, from);
    if (incoming_.region.volume() > 0) take(incoming_);
  }
}

}  // namespace seston
