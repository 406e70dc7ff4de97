// Spreads the particles' impulses to the nodes. The loops are in kernels/cpu/ and kernels/cuda/.
//
// A block of GPU threads, or a CPU thread, owns a tile of nodes. It sums the impulses near it as
// integers, with atomic additions in any order, and then adds each total to its node once.
#pragma once

#include <algorithm>

#include "kernels/core/buckets.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/moments.hpp"
#include "kernels/fluid/stencil.hpp"
#include "kernels/particles/arrays.hpp"

namespace seston {

/// Tiles cover the block and the first layer of its halo, which the fluid's step reads.
struct Tiles {
  static constexpr int side = 16;

  Lattice lattice;
  LatticeMap map;
  Region nodes;
  Int3 counts;

  explicit Tiles(const Lattice& own) : lattice(own), map(own.cells) {
    for (int a = 0; a < 3; ++a) {
      nodes.first[a] = -std::min(lattice.halo[a], 1);
      nodes.size[a] = lattice.block.size[a] - 2 * nodes.first[a];
      counts[a] = (nodes.size[a] + side - 1) / side;
    }
  }

  SESTON_HD Index number(const Int3& tile) const {
    return tile.x + counts.x * (tile.y + Index(counts.y) * tile.z);
  }

  /// One of a tile's layers of this depth. It is empty if it lies beyond the nodes.
  SESTON_HD Region nodes_of(const Int3& tile, int layer, int depth) const {
    const Int3 first = nodes.first + tile * side + Int3{0, 0, layer * depth};
    const Int3 left = nodes.end() - first;
    return {
        first,
        {std::min(left.x, +side), std::min(left.y, +side), std::min(std::max(left.z, 0), depth)}};
  }
};

/// Lists a particle with each tile that its stencil may reach before the next rebuild.
struct TileKeys {
  static constexpr bool are_shared = true;

  Striped<FixedPosition> position;
  Tiles tiles;
  int width;
  int drift;  ///< How far it may move, in the map's fixed point.
  int slack;  ///< The extra reach along x near a Lees-Edwards boundary.

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const Int3 at = tiles.map.locate(position[i]);
    const bool may_slide =
        at.y < drift || (at.y + drift) >> tiles.map.fraction_bits >= tiles.map.cells.y;
    Int3 first{};
    Int3 count{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int origin = tiles.lattice.block.first[a] + tiles.nodes.first[a];
      const int shifted = tiles.map.from_first_node(at[a], width);
      const int reach = drift + (a == 0 && may_slide ? slack : 0);
      const int low = ((shifted - reach) >> tiles.map.fraction_bits) - origin;
      const int high = ((shifted + reach) >> tiles.map.fraction_bits) - origin + width - 1;
      const int size = tiles.nodes.size[a];
      if (tiles.lattice.halo[a] > 0) {
        if (high < 0 || low >= size) return;
        first[a] = std::max(low, 0) / Tiles::side;
        count[a] = std::min(high, size - 1) / Tiles::side - first[a] + 1;
      } else {
        const int wraps = (low < 0 ? 1 : 0) + (high >= size ? 1 : 0);
        first[a] = wrapped(low, size) / Tiles::side;
        count[a] = wrapped(high, size) / Tiles::side - first[a] + 1 + wraps * tiles.counts[a];
        count[a] = std::min(count[a], tiles.counts[a]);
      }
    }
    const auto along = [&](int a, int k) { return wrapped(first[a] + k, tiles.counts[a]); };
    for (int z = 0; z < count.z; ++z)
      for (int y = 0; y < count.y; ++y)
        for (int x = 0; x < count.x; ++x)
          visit(tiles.number({along(0, x), along(1, y), along(2, z)}));
  }
};

/// One limb of 32 bits is enough where thermal noise dithers its rounding. Weak forces in a
/// noiseless fluid need a second.
template <class Real, int Width, int Limbs>
struct Spread {
  /// With two limbs a tile is done in two parts, so that the sums fit any GPU's shared memory.
  static constexpr int parts = Limbs;
  static constexpr int depth = Tiles::side / parts;
  static constexpr int volume = Tiles::side * Tiles::side * depth;
  static constexpr int sum_count = Limbs * 3 * volume;  ///< As [limb][axis][node].
  static constexpr bool has_one_limb = Limbs == 1;
  static constexpr float scale = 0x1p30F;
  static constexpr float limb_scale = 0x1p18F;
  using Node = Conserved<Real>;

  Node* nodes;
  Tiles tiles;
  BucketsView lists;
  ParticleArrays particles;

  /// The launch takes the tiles in this region, or else all the others.
  Region inner;
  bool takes_inner;

  SESTON_HD Span work_of(const Int3& tile) const {
    if (inner.contains(tile) != takes_inner) return {};
    const Index number = tiles.number(tile);
    return {lists.first[number], lists.first[number + 1] - lists.first[number]};
  }

  struct Source {
    Impulse impulse;
    std::uint64_t seen;
  };
  SESTON_HD Source listed(Index entry) const {
    const Index i = lists.items[entry];
    return {particles.impulse[i], particles.mask_of(i).nodes};
  }

  /// Calls add(index in the sums, amount) for the part of an impulse that falls in the tile.
  template <class Add>
  SESTON_HD void deposit(const Source& source, const Region& tile, const Add& add) const {
    const Impulse& given = source.impulse;
    const Footprint<Width> footprint = tiles.map.footprint<Width>(given.at);
    const Int3 first = footprint.first - tiles.lattice.block.first;
    Vec3<std::array<Index, Width>> offsets;
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      SESTON_UNROLL
      for (int k = 0; k < Width; ++k)
        offsets[a][k] = tiles.lattice.fold(a, first[a] + k) - tile.first[a];
    }
    const Float3 amount = given.amount * scale;
    Index in_tile = 0;  // of the nodes along x
    SESTON_UNROLL
    for (int x = 0; x < Width; ++x) in_tile |= offsets.x[x] < Tiles::side ? 1U << x : 0;

    SESTON_UNROLL
    for (int row = 0; row < Width * Width; ++row) {
      const Index y = offsets.y[row % Width];
      const Index z = offsets.z[row / Width];
      if (y >= Tiles::side || z >= depth) continue;
      const Index receivers =
          in_tile & Index(source.seen >> (4 * (row % Width) + 16 * (row / Width)));
      const Float3 row_amount =
          amount * (footprint.weights.y[row % Width] * footprint.weights.z[row / Width]);
      SESTON_UNROLL
      for (int x = 0; x < Width; ++x) {
        if ((receivers >> x & 1) == 0) continue;
        const Index node = offsets.x[x] + Tiles::side * (y + Tiles::side * z);
        SESTON_ASSERT(node < Index{volume});
        SESTON_UNROLL
        for (int a = 0; a < 3; ++a) {
          const float share = row_amount[a] * footprint.weights.x[x];
          const std::int32_t high = nearest_int(share);
          add(a * volume + node, high);
          if constexpr (Limbs == 2)
            add((3 + a) * volume + node, nearest_int((share - float(high)) * limb_scale));
        }
      }
    }
  }

  /// The momentum that the sums hold for the tile's n-th node.
  SESTON_HD static Vec3<Real> total(const std::int32_t* sums, Index n) {
    Vec3<Real> sum{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      sum[a] = Real(sums[a * volume + n]);
      if constexpr (Limbs == 2)
        sum[a] = fma(Real(sums[(3 + a) * volume + n]), Real(1 / limb_scale), sum[a]);
    }
    return sum * Real(1 / scale);
  }

  /// Adding nothing leaves every bit alone, that of a negative zero too, so a back end may skip it.
  SESTON_HD static void receive(Node& node, const Vec3<Real>& amount) {
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) node.momentum[a] -= 0 - amount[a];
  }
};

namespace cpu {
template <class Spreading>
void spread(const Spreading& spreading);
}

namespace cuda {
template <class Spreading>
void spread(Device& device, const Spreading& spreading);
}

template <class Spreading>
void spread(Device& device, const Spreading& spreading) {
  if constexpr (has_cuda) {
    if (device.is_gpu()) return cuda::spread(device, spreading);
  }
  cpu::spread(spreading);
}

}  // namespace seston

/// Applies a macro to each kind of spreading.
#define SESTON_EACH_SPREAD_OF_WIDTH(APPLY, WIDTH) \
  APPLY(Spread<float, WIDTH, 1>);                 \
  APPLY(Spread<float, WIDTH, 2>);                 \
  APPLY(Spread<double, WIDTH, 2>)
#define SESTON_EACH_SPREAD(APPLY)        \
  SESTON_EACH_SPREAD_OF_WIDTH(APPLY, 2); \
  SESTON_EACH_SPREAD_OF_WIDTH(APPLY, 3); \
  SESTON_EACH_SPREAD_OF_WIDTH(APPLY, 4)
