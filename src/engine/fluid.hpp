// A rank's block of the fluid.
#pragma once

#include <optional>
#include <vector>

#include "decomposition/fluid_halo.hpp"
#include "kernels/fluid/update.hpp"
#include "seston/observables.hpp"
#include "src/engine/bin_sums.hpp"
#include "src/engine/fluid_walls.hpp"
#include "src/setup/plan.hpp"

namespace seston {

class Fluid {
 public:
  /// The fluid is at rest. Times a few ways to launch its kernel, and keeps the fastest.
  Fluid(const Model& model, const Plan& plan, const Neighbourhood& around, const Step& trial);

  const Lattice& lattice() const { return nodes_.lattice(); }
  NodeStore& nodes() { return nodes_; }
  const std::optional<FluidWalls>& walls() const { return walls_; }
  const std::uint32_t* wall_words() const { return walls_ ? walls_->words() : nullptr; }

  /// The copy that the next step writes. Until then it is free for other uses.
  NodeStore& scratch() { return next_nodes_; }

  /// Updates the outer layers, sends them, and updates the rest while they travel.
  void advance(const Step& step);

  /// Call once the nodes are drawn or loaded.
  void start(const Step& step);

  /// By so many cells the halo beyond the plane of a shear is slid, from its next arrival on.
  void set_slide(int cells);

  /// Takes the checkerboard that walls conserve out of a calm fluid, before its first step.
  void calm(const Step& step);

  void send_halo() { halo_.start(nodes_); }
  void receive_halo() { halo_.finish(nodes_); }
  void exchange_halo(NodeStore& nodes);
  std::size_t halo_bytes() const { return halo_.outgoing_bytes(); }

  /// An equilibrium state with exactly the set mass and momentum. Collective.
  void draw();

  /// In lattice units, over the whole box. Collective.
  struct Totals {
    double mass;
    double kT;
    Double3 momentum;
    Double3 velocity;
  };
  Totals totals(std::int64_t step);

  /// The FluidLayerTerms of each layer, with the kinetic energy about the layer's own flow.
  /// Collective.
  std::vector<double> layer_sums(int axis);

  /// The layers across a shear's gradient. They are found once for each step. Collective.
  struct LayerFlow {
    Buffer<double> velocities;
    double twice_heat = 0;
    std::int64_t step = -1;
  };
  const LayerFlow& layer_flow(std::int64_t step);

 private:
  template <class Work>
  void with_update(const Step& step, const Work& work) const;
  std::vector<Columns> tune(const std::vector<Region>& regions, const Step& trial) const;
  void update(Part part, const Step& step) const;
  void boost_halo(const Shear& shear);

  const Model& model_;
  Neighbourhood around_;
  NodeStore nodes_;
  NodeStore next_nodes_;
  FluidHalo halo_;
  std::optional<FluidWalls> walls_;
  double fluid_node_count_;  ///< In the whole box.
  std::vector<Columns> shell_;
  std::vector<Columns> core_;
  BinSums bin_sums_{around_};
  LayerFlow layer_flow_{Buffer<double>(around_.device)};
};

}  // namespace seston
