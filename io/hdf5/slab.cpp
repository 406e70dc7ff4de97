// The arithmetic of slabs.
#include "io/hdf5/slab.hpp"

#include <algorithm>
#include <numeric>

#include "decomposition/communicator.hpp"

namespace seston::hdf5 {
namespace {

void split_from(std::size_t axis, const Slab& whole, hsize_t limit, std::vector<Slab>& pieces) {
  if (volume(whole.size) <= limit) return pieces.push_back(whole);
  const hsize_t layers = std::max<hsize_t>(limit / volume(whole.size, axis + 1), 1);
  Slab piece = whole;
  for (hsize_t done = 0; done < whole.size[axis]; done += layers) {
    piece.first[axis] = whole.first[axis] + done;
    piece.size[axis] = std::min(layers, whole.size[axis] - done);
    split_from(axis + 1, piece, limit, pieces);
  }
}

Int3 xyz_of(const Shape& zyx) { return Vec3<hsize_t>{zyx[2], zyx[1], zyx[0]}.as<int>(); }

}  // namespace

hsize_t volume(const Shape& shape, std::size_t from) {
  return std::accumulate(shape.begin() + from, shape.end(), hsize_t{1}, std::multiplies());
}

Shape stacked(hsize_t count, const Shape& item) {
  Shape shape(item.size() + 1, count);
  std::ranges::copy(item, shape.begin() + 1);
  return shape;
}

Shape shape_of(const Int3& size) {
  const auto wide = size.as<hsize_t>();
  return {wide.z, wide.y, wide.x};
}

Slab slab_of(const Region& region) { return {shape_of(region.first), shape_of(region.size)}; }

Region region_of(const Slab& slab) { return {xyz_of(slab.first), xyz_of(slab.size)}; }

std::vector<Slab> split(const Slab& whole, hsize_t limit) {
  std::vector<Slab> pieces;
  if (volume(whole.size) > 0) split_from(0, whole, std::max<hsize_t>(limit, 1), pieces);
  return pieces;
}

void for_each_piece(const Communicator& ranks, const Slab& whole, hsize_t limit,
                    const std::function<void(const Slab&)>& use) {
  std::vector<Slab> pieces = split(whole, limit);
  const Slab empty{whole.first, Shape(whole.size.size(), 0)};
  pieces.resize(ranks.max(pieces.size()), empty);
  for (const Slab& piece : pieces) use(piece);
}

void gather_pieces(const Communicator& ranks, const Slab& slab, std::size_t item_bytes,
                   const void* data, const std::function<void(const Slab&, const void*)>& use) {
  constexpr hsize_t piece_bytes = 1 << 24;
  const int own = ranks.rank();
  const auto* next = static_cast<const std::byte*>(data);
  std::vector<std::byte> received;
  for_each_piece(ranks, slab, piece_bytes / item_bytes, [&](const Slab& own_piece) {
    for (int sender = 0; sender < ranks.size(); ++sender) {
      Slab piece = own_piece;
      for (Shape* shape : {&piece.first, &piece.size}) {
        ranks.broadcast(std::span(*shape), sender);
      }
      const auto bytes = static_cast<int>(volume(piece.size) * item_bytes);
      if (bytes == 0) continue;
      if (sender != 0 && own == sender) MPI_Send(next, bytes, MPI_BYTE, 0, 0, ranks.handle());
      if (sender != 0 && own == 0) {
        received.resize(bytes);
        MPI_Recv(received.data(), bytes, MPI_BYTE, sender, 0, ranks.handle(), MPI_STATUS_IGNORE);
      }
      ranks.on_first_rank([&] { use(piece, sender == 0 ? next : received.data()); });
      if (own == sender) next += bytes;
    }
  });
}

}  // namespace seston::hdf5
