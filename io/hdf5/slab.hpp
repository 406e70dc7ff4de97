// Hyperslabs of arrays, and collective loops over large ones in pieces of bounded size.
#pragma once

#include <hdf5.h>

#include <functional>
#include <vector>

#include "decomposition/communicator.hpp"
#include "seston/vec3.hpp"

namespace seston::hdf5 {

/// The lengths of an array's axes. The last runs fastest.
using Shape = std::vector<hsize_t>;

/// The product of the lengths from axis `from` on.
hsize_t volume(const Shape& shape, std::size_t from = 0);

/// The shape of `count` items of shape `item`.
Shape stacked(hsize_t count, const Shape& item);

/// A box along an array's leading axes, with the whole of any further ones.
struct Slab {
  Shape first;
  Shape size;
};

inline Slab rows(hsize_t first, hsize_t count) { return {{first}, {count}}; }

/// Arrays over the lattice are indexed (z, y, x).
Shape shape_of(const Int3& size);
Slab slab_of(const Region& region);
Region region_of(const Slab& slab);

/// Cuts `whole` into pieces of at most `limit` items that follow each other in its own order.
std::vector<Slab> split(const Slab& whole, hsize_t limit);

/// Calls `use` on each piece of this rank's `whole`, then on empty slabs until every rank has made
/// the same number of calls. Collective.
void for_each_piece(const Communicator& ranks, const Slab& whole, hsize_t limit,
                    const std::function<void(const Slab&)>& use);

/// Sends every rank's slab of `data` to rank 0, which calls `use` on one piece of bounded size
/// after the other. Collective; `use` may throw RunError.
void gather_pieces(const Communicator& ranks, const Slab& slab, std::size_t item_bytes,
                   const void* data, const std::function<void(const Slab&, const void*)>& use);

}  // namespace seston::hdf5
