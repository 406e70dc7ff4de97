// Which nodes of the lattice are solid, and which links are blocked by which wall.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/fluid/link_mask.hpp"
#include "src/geometry/solids.hpp"

namespace seston {

/// The counts of a wall's nodes and links on the lattice. The tallies of separate regions add up.
struct WallTally {
  std::int64_t solid_nodes = 0;
  std::int64_t blocked_links = 0;
  /// The sum of 36 * weight * direction over those links: six times the wall's area, as a vector
  /// that points into it.
  Vec3<std::int64_t> sixfold_area{};

  WallTally& operator+=(const WallTally& other) {
    solid_nodes += other.solid_nodes;
    blocked_links += other.blocked_links;
    sixfold_area += other.sixfold_area;
    return *this;
  }
};

/// A link is blocked if it ends in a solid node or passes through a wall; touching one from the
/// side is not enough. Between two fluid nodes it is blocked both ways or neither.
///
/// It belongs to the first wall that it meets. At an edge, a solid goes before a face, a sliding
/// face before one at rest, and all of these before an outlet. An inlet takes all links through it.
struct WallMap {
  Region region;
  std::vector<std::uint32_t> words;  ///< The link mask of each node, with x running fastest.
  std::vector<WallPatch> patches;    ///< Sorted by their index in `words`, then by wall.
  std::vector<WallTally> tallies;    ///< For each wall.
};

/// Maps a region of fewer than 2^32 nodes, which may lie beyond the box. A node's link mask and
/// patches do not depend on the region. The tallies cover the nodes in `counted`, by default all.
WallMap build_wall_map(const Solids& solids, const Region& region,
                       const std::optional<Region>& counted = {});

/// Cuts a region across z into parts whose maps take about 100 MB, or one plane if that is more.
std::vector<Region> slabs_of(const Region& region);

}  // namespace seston
