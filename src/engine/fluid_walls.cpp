#include "src/engine/fluid_walls.hpp"

#include <algorithm>

#include "kernels/core/launch.hpp"
#include "kernels/walls/wall_links.hpp"
#include "src/engine/make_update.hpp"

namespace seston {
namespace {

/// The axes along which a patch blocks a straight link.
Int3 blocked_axes(const WallPatch& patch) {
  const auto along = [&](int axis) { return (patch.links >> (x_p + 2 * axis) & 3) != 0 ? 1 : 0; };
  return {along(0), along(1), along(2)};
}

}  // namespace

template <class Format>
WallLinks<Format> FluidWalls::links_of(const NodeStore& before, const NodeStore& after,
                                       const Step& step, const Buffer<WallPatch>& patches) const {
  return {.update = make_update<Format, true, true>(model_, before, after, step, link_masks()),
          .is_stabilized = is_stabilized_,
          .inlet_random = {model_.seed, Purpose::inlet_noise, step.noise_step},
          .walls = step.walls,
          .patches = patches.data(),
          .patch_count = static_cast<Index>(patches.size())};
}

FluidWalls::FluidWalls(const Model& model, const Lattice& lattice, const Region& interior,
                       Device& device)
    : model_(model),
      lattice_(lattice),
      link_masks_(device, lattice.stored_count()),
      tallies_(model.solids->walls().size()),
      sources_(2 * tallies_.size()),
      by_wall_(device),
      driven_interior_(device),
      driven_boundary_(device) {
  link_masks_.set_to_zero();
  for (int a = 0; a < 3; ++a) layer_has_walls_[a].resize(lattice.block.size[a]);
  std::vector<WallPatch> patches;
  for (const Region& slab :
       slabs_of({lattice.block.first - lattice.halo, lattice.block.size + lattice.halo * 2}))
    std::ranges::copy(add_slab(slab), std::back_inserter(patches));

  std::array<std::vector<WallPatch>, 2> driven;
  for (const WallPatch& patch : patches) {
    const Wall& wall = model.solids->walls()[patch.wall];
    const Int3 node = Region{{}, lattice.block.size}.node(patch.node);
    for (int face = 0; face < 6 && !wall.pressure; ++face) {
      const int axis = face / 2;
      if (node[axis] + lattice.block.first[axis] == face % 2 * (lattice.cells[axis] - 1))
        links_along_faces_[face] += blocked_axes(patch).as<std::int64_t>();
    }
    if (!wall.pressure && wall.motion.velocity == Double3{} &&
        wall.motion.angular_velocity == Double3{})
      continue;
    driven[interior.contains(node) ? 0 : 1].push_back(patch);
    if (wall.face) continue;
    const Double3 position = position_of(node + lattice.block.first);
    const Double3 velocity = wall.motion.velocity_at(position, {model.box, model.periodic});
    for (int link = 0; link < link_count; ++link)
      if ((patch.links >> link & 1) != 0)
        sources_[2 * patch.wall].add(from_moving_wall(link, velocity));
    sources_[2 * patch.wall + 1].add(1.0);
  }
  driven_interior_.upload(driven[0]);
  driven_boundary_.upload(driven[1]);
  if (!std::ranges::is_sorted(patches, {}, &WallPatch::wall))
    std::ranges::stable_sort(patches, {}, &WallPatch::wall);
  by_wall_.upload(patches);
}

std::vector<double> FluidWalls::mass_gains(const Communicator& ranks) const {
  std::vector<ExactSum> sums = sources_;
  ranks.sum_in_place(sums);
  std::vector<double> each(tallies_.size());
  for (std::size_t wall = 0; wall < each.size(); ++wall)
    each[wall] = sums[2 * wall].value() / std::max(sums[2 * wall + 1].value(), 1.0);
  return each;
}

void FluidWalls::find_outlets(const Communicator& ranks) {
  for (const Wall& wall : model_.solids->walls()) {
    if (!wall.pressure) continue;
    Outlet& outlet = outlets_[*wall.face];
    outlet = {*wall.face / 2, *wall.pressure / sound_speed_squared};
    for (int a = 0; a < 3; ++a)
      outlet.is_bounded[a] = ranks.sum(links_along_faces_[*wall.face][a]) > 0;
  }
}

std::vector<WallPatch> FluidWalls::add_slab(const Region& slab) {
  const Region& block = lattice_.block;
  const WallMap map = build_wall_map(*model_.solids, slab, block);
  for (std::size_t wall = 0; wall < tallies_.size(); ++wall) tallies_[wall] += map.tallies[wall];

  const Int3 first = slab.first - block.first;
  std::vector<std::uint32_t> rows(std::size_t{lattice_.plane} * slab.size.z);
  for (Index row = 0; row < Index(slab.size.y) * slab.size.z; ++row) {
    const std::uint32_t* const words = &map.words[std::size_t{row} * slab.size.x];
    std::copy_n(words, slab.size.x, &rows[std::size_t{row} * lattice_.row]);
    const Int3 start = slab.node(row * slab.size.x) - block.first;
    if (!Region{{}, block.size}.contains({0, start.y, start.z})) continue;
    std::uint32_t any = 0;
    char* const along_x = layer_has_walls_[0].data();
    for (int x = 0; x < block.size.x; ++x) {
      any |= words[x - start.x];
      along_x[x] |= words[x - start.x] != 0 ? 1 : 0;
    }
    if (any != 0) layer_has_walls_[1][start.y] = layer_has_walls_[2][start.z] = 1;
  }
  link_masks_.device().copy(link_masks_.data() + lattice_.index(first), rows.data(),
                            (rows.size() - lattice_.row + slab.size.x) * sizeof(std::uint32_t),
                            Stream::compute);
  link_masks_.device().wait();

  std::vector<WallPatch> own;
  for (const WallPatch& patch : map.patches) {
    const Int3 node = slab.node(patch.node);
    if (block.contains(node))
      own.push_back({static_cast<Index>(block.index(node)), patch.links, patch.wall});
  }
  return own;
}

std::vector<std::pair<Region, bool>> FluidWalls::split_at_walls(const Region& part) const {
  Region clear;
  int axis = 0;
  for (int a = 0; a < 3; ++a) {
    const int grain = a == 0 ? 2 * Lattice::row_alignment : 1;
    for (int first = part.first[a], end = first; first < part.end()[a]; first = end = end + 1) {
      while (end < part.end()[a] && layer_has_walls_[a][end] == 0) ++end;
      Region run = part;
      run.first[a] = (first + grain - 1) / grain * grain;
      run.size[a] = (end == part.end()[a] ? end : end / grain * grain) - run.first[a];
      if (run.volume() <= clear.volume()) continue;
      clear = run;
      axis = a;
    }
  }
  // More launches pay only in a large block.
  if (clear.volume() < part.volume() &&
      clear.volume() < std::max<std::int64_t>(part.volume() / 3, 500'000))
    return {{part, true}};

  Region low = part;
  Region high = part;
  low.size[axis] = clear.first[axis] - part.first[axis];
  high.first[axis] = clear.end()[axis];
  high.size[axis] = part.end()[axis] - clear.end()[axis];
  std::vector<std::pair<Region, bool>> parts{{low, true}, {high, true}, {clear, false}};
  std::erase_if(parts, [](const auto& piece) { return piece.first.volume() == 0; });
  return parts;
}

void FluidWalls::drive(Part part, const NodeStore& before, const NodeStore& after,
                       const Step& step) const {
  const Buffer<WallPatch>& patches = part == Part::interior ? driven_interior_ : driven_boundary_;
  with_format(before.precision(), [&]<class Format>(Format) {
    for_each(link_masks_.device(), patches.size(),
             DriveAtWalls<Format>{links_of<Format>(before, after, step, patches)});
  });
}

void FluidWalls::accumulate_forces(const NodeStore& before, const NodeStore& after,
                                   const Step& step) const {
  const auto run = static_cast<Index>(std::clamp<std::size_t>(by_wall_.size() >> 16, 4, 256));
  std::array face_walls{-1, -1, -1, -1, -1, -1};
  const std::vector<Wall>& walls = model_.solids->walls();
  for (std::size_t k = 0; k < walls.size(); ++k)
    if (walls[k].face) face_walls[*walls[k].face] = int(k);
  with_format(before.precision(), [&]<class Format>(Format) {
    const auto sum = [&]<bool IsSimple>(std::bool_constant<IsSimple>) {
      for_each(link_masks_.device(), (by_wall_.size() + run - 1) / run,
               SumWallForces<Format, IsSimple>{links_of<Format>(before, after, step, by_wall_), run,
                                               face_walls});
    };
    is_stabilized_ || std::ranges::max(face_walls) >= 0 ? sum(std::false_type{})
                                                        : sum(std::true_type{});
  });
}

void FluidWalls::clear_solids(const NodeStore& nodes) const {
  with_format(nodes.precision(), [&]<class Format>(Format) {
    for_each(link_masks_.device(), link_masks_.size(),
             ClearSolids<Format>{nodes.arrays<Format>(), link_masks()});
  });
}

}  // namespace seston
