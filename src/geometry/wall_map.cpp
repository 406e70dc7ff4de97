#include "src/geometry/wall_map.hpp"

#include <array>
#include <mutex>
#include <tuple>

#include "kernels/core/threads.hpp"
#include "src/geometry/near_cells.hpp"

namespace seston {
namespace {

constexpr auto link_directions = [] {
  std::array<Int3, link_count> directions{};
  for (int v = 0; v < link_count; ++v) directions[v] = direction_of(v);
  return directions;
}();

/// More than rounding and the nudge can move a link.
constexpr double leeway = 10 * touching;

/// The wall that holds each node of a region.
class Owners {
 public:
  Owners(const Solids& solids, const Region& region) : region_(region), walls_(region.volume()) {
    const std::size_t length = region.size.x;
    cpu::parallel_for(walls_.size() / length, 16, [&](Index first, Index end) {
      for (Index row = first; row < end; ++row) {
        const Int3 node =
            region.first + Int3{0, int(row % region.size.y), int(row / region.size.y)};
        solids.fill_row(position_of(node), 1, {&walls_[row * length], length});
      }
    });
  }

  const WallNumber& operator[](const Int3& node) const { return walls_[region_.index(node)]; }

 private:
  Region region_;
  std::vector<WallNumber> walls_;
};

/// Whether each cell of the lattice lies within one voxel.
bool is_on_lattice(const VoxelImage& image) {
  const auto is_whole = [](double x, double times) {
    return std::abs(x - std::round(x)) * times < 1e-6;
  };
  for (int a = 0; a < 3; ++a) {
    const VoxelAxis& axis = image.axes[a];
    if (axis.edge < 0.5 || !is_whole(axis.origin, 1) || !is_whole(axis.edge, axis.layers))
      return false;
  }
  return true;
}

/// Finds the walls that block the links of one fluid node.
class LinkTracer {
 public:
  LinkTracer(const Solids& solids, const Owners& owners, const Int3& node, const PieceList& near)
      : solids_(solids),
        owners_(owners),
        node_(node),
        near_(near),
        has_one_wall_(near.end_of_wall(0) == near.count) {
    for (Index n = 0; n < near.count && suspects_ != all_links; ++n) suspects_ |= candidates_of(n);
  }

  WallNumber blocker(int link) const {
    const Int3& step = link_directions[link];
    const WallNumber at_end = owners_[node_ + step];
    WallNumber wall = at_end;
    if (at_end == no_wall) {
      if ((suspects_ >> link & 1) == 0) return no_wall;
      // Both ends of a link ask the very same question.
      const bool is_forward = dot(step, {1, 2, 4}) > 0;
      wall = is_forward ? trace(node_, step) : trace(node_ + step, -step);
      if (wall == no_wall || is_forward) return wall;
    }
    if (has_one_wall_) return wall;
    if (const WallNumber inlet = inlet_passed(step); inlet != no_wall) return inlet;
    if (const WallNumber first = trace(node_, step); first != no_wall) wall = first;
    return solids_.walls()[wall].is_open() ? at_rim(wall, step) : wall;
  }

 private:
  struct Meeting {
    WallNumber wall = no_wall;
    double fraction = infinity;
  };

  /// The links between fluid nodes that a piece could block.
  std::uint32_t candidates_of(Index copy) const {
    const Piece& piece = near_.piece(copy);
    std::uint32_t links = 0;
    if (const auto* image = std::get_if<const VoxelImage*>(&piece.shape)) {
      if (!is_on_lattice(**image)) return all_links;
      for (int v = 0; v < x_p; ++v) {  // Only a diagonal can squeeze between two voxels.
        Int3 side{};
        side[v / 4] = link_directions[v][v / 4];
        const bool is_squeezed = owners_[node_ + side] != no_wall &&
                                 owners_[node_ + link_directions[v] - side] != no_wall;
        links |= std::uint32_t{is_squeezed} << v;
      }
      return links;
    }
    if (piece.is_hollow) return all_links;
    // A convex piece lies behind the tangent plane at its nearest point.
    const Gap gap = near_.gap_from(copy, position_of(node_), 0);
    for (int v = 0; v < link_count; ++v) {
      links |=
          std::uint32_t{gap.distance + dot(gap.outward, link_directions[v].as<double>()) < leeway}
          << v;
    }
    return links;
  }

  auto precedence(WallNumber number) const {
    const Wall& wall = solids_.walls()[number];
    return std::tuple(wall.is_open(), wall.face.has_value(),
                      wall.face && wall.motion.velocity == Double3{}, number);
  }

  bool is_before(const Meeting& a, const Meeting& b) const {
    if (std::abs(a.fraction - b.fraction) > 2 * touching) return a.fraction < b.fraction;
    return precedence(a.wall) < precedence(b.wall);
  }

  /// A link is blocked where it has met walls both when nudged one way and when nudged the other.
  /// So it passes an edge that it only touches, but not between two that touch each other.
  WallNumber trace(const Int3& from, const Int3& step) const {
    std::array<Meeting, 2> first;
    for (const int side : {0, 1}) {
      const Double3 start = position_of(from) + (side == 0 ? nudge : -nudge);
      near_.for_each_meeting(start, step.as<double>(), [&](Index wall, double fraction) {
        const Meeting meeting{WallNumber(wall), fraction};
        if (is_before(meeting, first[side])) first[side] = meeting;
      });
      if (first[side].wall == no_wall) return no_wall;
    }
    return first[is_before(first[0], first[1]) ? 1 : 0].wall;
  }

  /// An inlet takes all links that leave the box through it, or it would deliver too little.
  WallNumber inlet_passed(const Int3& step) const {
    const std::vector<Wall>& walls = solids_.walls();
    for (std::size_t n = walls.size(); n-- > 0 && walls[n].face;) {
      const int axis = *walls[n].face / 2;
      const int end = node_[axis] + step[axis];
      const bool leaves = *walls[n].face % 2 == 0 ? end < 0 : end >= solids_.domain().box[axis];
      if (leaves && walls[n].motion.velocity[axis] != 0) return WallNumber(n);
    }
    return no_wall;
  }

  /// A link through an outlet goes to the solid, if any, that lies beside it in the box.
  WallNumber at_rim(WallNumber face, Int3 step) const {
    step[*solids_.walls()[face].face / 2] = 0;
    const WallNumber beside = owners_[node_ + step];
    return beside != no_wall && !solids_.walls()[beside].is_open() ? beside : face;
  }

  const Solids& solids_;
  const Owners& owners_;
  Int3 node_;
  const PieceList& near_;
  bool has_one_wall_;
  std::uint32_t suspects_ = 0;
};

class MapBuilder {
 public:
  MapBuilder(const Solids& solids, WallMap& map, const Region& counted)
      : solids_(solids),
        map_(map),
        counted_(counted),
        owners_(solids, {map.region.first - Int3{1, 1, 1}, map.region.size + Int3{2, 2, 2}}) {}

  /// Sets the bar's words, adds to the tallies, and returns its patches in order.
  std::vector<WallPatch> build(const Region& bar, std::vector<WallTally>& tallies) const {
    for_each_node({bar.first, {1, bar.size.y, bar.size.z}}, [&](Int3 node) {
      const WallNumber* owner = &owners_[node];
      std::uint32_t* word = &map_.words[map_.region.index(node)];
      for (int n = 0; n < bar.size.x; ++n, ++node.x) {
        if (owner[n] == no_wall) continue;
        word[n] = solid_mask;
        tallies[owner[n]].solid_nodes += int(counted_.contains(node));
      }
    });
    std::vector<WallPatch> patches;
    const NearSearch search{
        .spacing = all_axes(1),
        .radius = std::sqrt(2.0) + leeway,
        .half = all_axes(1 + leeway),
        .is_wanted = [&](const Int3& node) { return owners_[node] == no_wall; },
        .visit = [&](const Int3& node,
                     const PieceList& near) { add_links(node, near, patches, tallies); }};
    for_each_near_cell(solids_, bar, search);
    std::ranges::sort(patches, {}, [](const WallPatch& patch) {
      return std::uint64_t{patch.node} << 32 | patch.wall;
    });
    return patches;
  }

 private:
  void add_links(const Int3& node, const PieceList& near, std::vector<WallPatch>& patches,
                 std::vector<WallTally>& tallies) const {
    const LinkTracer tracer(solids_, owners_, node, near);
    const auto place = Index(map_.region.index(node));
    const bool is_counted = counted_.contains(node);
    const std::size_t before = patches.size();
    for (int v = 0; v < link_count; ++v) {
      const WallNumber wall = tracer.blocker(v);
      if (wall == no_wall) continue;
      auto patch =
          std::ranges::find(patches.begin() + before, patches.end(), wall, &WallPatch::wall);
      if (patch == patches.end()) patch = patches.insert(patch, {place, 0, wall});
      patch->links |= 1U << v;
      map_.words[place] |= 1U << v;
      if (is_counted)
        tallies[wall] += {0, 1, (link_directions[v] * (v < x_p ? 1 : 2)).as<std::int64_t>()};
    }
  }

  const Solids& solids_;
  WallMap& map_;
  Region counted_;
  Owners owners_;
};

/// Bars that lie side by side along y take turns in each plane.
void merge_patches(WallMap& map, const std::vector<Region>& bars,
                   const std::vector<std::vector<WallPatch>>& patches) {
  std::size_t count = 0;
  for (const auto& of_bar : patches) count += of_bar.size();
  map.patches.reserve(count);
  const std::int64_t plane = std::int64_t{map.region.size.x} * map.region.size.y;
  std::size_t first_bar = 0;
  for (int z = 0; z < map.region.size.z; ++z) {
    while (bars[first_bar].end().z <= map.region.first.z + z) ++first_bar;
    for (auto n = first_bar; n < bars.size() && bars[n].first.z == bars[first_bar].first.z; ++n) {
      const auto start_of = [&](int level) {
        return std::ranges::lower_bound(patches[n], level * plane, {}, &WallPatch::node);
      };
      map.patches.insert(map.patches.end(), start_of(z), start_of(z + 1));
    }
  }
}

}  // namespace

WallMap build_wall_map(const Solids& solids, const Region& region,
                       const std::optional<Region>& counted) {
  WallMap map{region,
              std::vector<std::uint32_t>(region.volume()),
              {},
              std::vector<WallTally>(solids.walls().size())};
  if (solids.empty() || region.volume() == 0) return map;
  const MapBuilder builder(solids, map, counted.value_or(region));
  const std::vector<Region> bars = bars_of(region);
  std::vector<std::vector<WallPatch>> patches(bars.size());
  std::mutex adding;
  cpu::parallel_for(bars.size(), 1, [&](Index first, Index end) {
    std::vector<WallTally> tallies(map.tallies.size());
    for (Index n = first; n < end; ++n) patches[n] = builder.build(bars[n], tallies);
    const std::scoped_lock lock(adding);
    for (std::size_t wall = 0; wall < tallies.size(); ++wall) map.tallies[wall] += tallies[wall];
  });
  merge_patches(map, bars, patches);
  return map;
}

std::vector<Region> slabs_of(const Region& region) {
  constexpr std::int64_t slab_nodes = 1 << 23;
  const std::int64_t plane = std::max<std::int64_t>(std::int64_t{region.size.x} * region.size.y, 1);
  const int planes = int(std::max<std::int64_t>(slab_nodes / plane, 1));
  std::vector<Region> slabs;
  for (Region slab = region; slab.first.z < region.end().z; slab.first.z += planes) {
    slab.size.z = std::min(planes, region.end().z - slab.first.z);
    slabs.push_back(slab);
  }
  return slabs;
}

}  // namespace seston
