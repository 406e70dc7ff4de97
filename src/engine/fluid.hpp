// A rank's block of the fluid.
#pragma once

#include <optional>
#include <vector>

#include "decomposition/fluid_halo.hpp"
#include "kernels/fluid/staggered.hpp"
#include "kernels/fluid/update.hpp"
#include "src/config/plan.hpp"
#include "src/engine/fluid_walls.hpp"

namespace seston {

class Fluid {
 public:
  /// Starts with the fluid at rest, and autotunes the launch of its kernel.
  Fluid(const Model& model, const Plan& plan, const Domain& domain, const Step& trial);

  const Lattice& lattice() const { return nodes_.lattice(); }
  NodeStore& nodes() { return nodes_; }
  const std::optional<FluidWalls>& walls() const { return walls_; }
  const std::uint32_t* link_masks() const { return walls_ ? walls_->link_masks() : nullptr; }

  /// The copy that the next step writes. Until then it is free for other uses.
  NodeStore& scratch() { return next_nodes_; }

  /// Updates the outer layers, sends them, and updates the rest while they travel.
  void advance(const Step& step);

  /// Call once the nodes are drawn or loaded.
  void start(const Step& step);

  /// Sets the Lees-Edwards offset, in cells, for the halos that arrive from now on.
  void set_slide(int cells);

  /// Replaces the momentum by its mean over the coming step, which has no staggered part.
  void average_over_step(const Step& step);

  /// The staggered momentum along each axis. Collective.
  Double3 staggered_momentum() const { return staggered().momentum; }
  /// Removes the part that has flipped since it was `before`, one step ago. Collective.
  void remove_staggered_momentum(const Double3& before);

  /// From now on the collision is the stabilized one. It needs TRT.
  void stabilize(const Step& trial);
  bool is_stabilized() const { return is_stabilized_; }

  void send_halo() { halo_.start(nodes_); }
  void receive_halo() { halo_.finish(nodes_); }
  void exchange_halo(NodeStore& nodes);
  std::size_t halo_bytes() const { return halo_.outgoing_bytes(); }

  /// Initialises the case's flow in thermal equilibrium, with exactly the set mass and momentum,
  /// plus `momentum`. Collective.
  void draw(const Step& step, const Double3& momentum);

  /// Writes the state after the coming step to the scratch copy, and keeps this one. Collective.
  void look_ahead(Step step);

  /// In the whole box.
  double fluid_node_count() const { return fluid_node_count_; }

  /// 1 for each axis along which the lattice conserves a staggered momentum, and else 0.
  Double3 staggered_axes() const;

 private:
  template <class Work>
  void with_update(const Step& step, const Work& work) const;
  std::vector<Columns> tune(const std::vector<Region>& regions, const Step& trial) const;
  struct Staggered {
    Double3 momentum;
    double changed_nodes;  ///< In the last step.
    Double3 mean_sign;     ///< The mean of (-1)^x, (-1)^y and (-1)^z over the changed nodes.
  };
  Staggered staggered() const;
  template <class Real>
  SteppedFluid<Real> stepped() const;
  void tune(Step trial);
  void update(Part part, const Step& step) const;
  void boost_halo(const ShearStep& shear);

  const Model& model_;
  Domain domain_;
  NodeStore nodes_;
  NodeStore next_nodes_;
  FluidHalo halo_;
  std::optional<FluidWalls> walls_;
  double fluid_node_count_;
  BoundaryAndInterior regions_;
  std::vector<Columns> boundary_;
  std::vector<Columns> interior_;
  bool is_stabilized_ = false;
};

}  // namespace seston
