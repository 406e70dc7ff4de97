// The walls in a rank's block of the fluid.
#pragma once

#include <array>
#include <vector>

#include "decomposition/fluid_halo.hpp"
#include "kernels/fluid/update.hpp"
#include "src/config/model.hpp"
#include "src/engine/step.hpp"
#include "src/geometry/wall_map.hpp"

namespace seston {

template <class Format>
struct WallLinks;

class FluidWalls {
 public:
  /// Maps the block and its halo. `interior` is the part of the block that is updated last.
  FluidWalls(const Model& model, const Lattice& lattice, const Region& interior, Device& device);

  /// The link masks, indexed as the nodes' moments are.
  const std::uint32_t* link_masks() const { return link_masks_.data(); }

  /// The tallies of this block.
  const std::vector<WallTally>& tallies() const { return tallies_; }

  /// For each wall, WallParams::mass_gain. Collective.
  std::vector<double> mass_gains(const Communicator& ranks) const;

  /// Finds the walls that bound each outlet. Collective.
  void find_outlets(const Communicator& ranks);
  /// For each face of the box.
  const std::array<Outlet, 6>& outlets() const { return outlets_; }

  void stabilize() { is_stabilized_ = true; }

  /// Cuts a part of the block so that its longest run of layers without walls stands alone.
  /// Each piece comes with whether it may have walls.
  std::vector<std::pair<Region, bool>> split_at_walls(const Region& part) const;

  // Call drive() and accumulate_forces() after the fluid's step from `before` to `after`.

  void drive(Part part, const NodeStore& before, const NodeStore& after, const Step& step) const;
  void accumulate_forces(const NodeStore& before, const NodeStore& after, const Step& step) const;

  void clear_solids(const NodeStore& nodes) const;

 private:
  std::vector<WallPatch> add_slab(const Region& slab);
  template <class Format>
  WallLinks<Format> links_of(const NodeStore& before, const NodeStore& after, const Step& step,
                             const Buffer<WallPatch>& patches) const;

  const Model& model_;
  Lattice lattice_;
  Buffer<std::uint32_t> link_masks_;
  std::vector<WallTally> tallies_;
  /// Two sums for each moving solid: the mass that it adds in a step, and its number of patches.
  std::vector<ExactSum> sources_;
  std::array<std::vector<char>, 3> layer_has_walls_;
  /// For each face, the blocked links along each axis in the layer of nodes next to it.
  std::array<Vec3<std::int64_t>, 6> links_along_faces_{};
  std::array<Outlet, 6> outlets_{};
  bool is_stabilized_ = false;
  Buffer<WallPatch> by_wall_;
  Buffer<WallPatch> driven_interior_;
  Buffer<WallPatch> driven_boundary_;
};

}  // namespace seston
