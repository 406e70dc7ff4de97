// The exchange of momentum between a rank's particles and its fluid.
#pragma once

#include "kernels/coupling/implicit_coupling.hpp"
#include "kernels/coupling/spread.hpp"
#include "src/config/coupling_iterations.hpp"
#include "src/engine/bodies.hpp"
#include "src/engine/fluid.hpp"

namespace seston {

class Coupling {
 public:
  Coupling(const Model& model, const Plan& plan, const Domain& domain, Fluid& fluid,
           Particles& particles, const ExternalForces& fields, Bodies* bodies);

  /// Call whenever the particles' lists have been rebuilt.
  void rebuild();

  /// Turns the swimmers, and spreads the opposite of their thrust over this time. Where the
  /// friction is strong, half of it is left for finish_tails(), after the friction. Both are
  /// collective.
  void push_tails(const Step& step, double time);
  void finish_tails(const Step& step);

  template <class Real>
  FluidView<Real> fluid_view() const {
    return view<Real>(fluid_.nodes(), model_.fluid->force);
  }

  /// The fused kernel: advances the interior or the boundary particles, with explicit friction.
  void move(Part part, const Step& step);

  // These two replace the fused kernel if there are walls, bodies or several iterations.

  void compute_forces_kick_and_drift(const Step& step) { locate(step, true); }
  /// Also applies the bodies' friction, and spreads all iterations but the last. Collective.
  void apply_friction_and_drift(int iterations, const Step& step);

  /// Spreads the impulses to the interior or the boundary nodes. Ghosts reach only the boundary.
  void spread(Part part) { spread(part, fluid_.nodes()); }

  /// The iterations that the implicit friction needs at present. Collective; throws RunError.
  int count_iterations(const Step& step);

 private:
  template <class Real>
  FluidView<Real> view(const NodeStore& nodes, const Double3& force) const {
    return {.nodes = nodes.conserved<Real>(),
            .lattice = nodes.lattice(),
            .map = tiles_.map,
            .half_force = (force / 2).as<float>(),
            .width = model_.fluid->stencil};
  }
  void copy_tails(bool restores);
  void spread(Part part, NodeStore& nodes);
  void spread_everywhere(NodeStore& nodes, const Step& step);
  void locate(const Step& step, bool moves);
  void spread_weights(const Step& step);
  StencilOverlap measure_overlap(const Step& step);

  const Model& model_;
  const Plan& plan_;
  Domain domain_;
  Fluid& fluid_;
  Particles& particles_;
  const ExternalForces& fields_;
  Bodies* bodies_;  ///< Null if there are none.
  Tiles tiles_;
  Region inner_tiles_;
  bool needs_two_limbs_;
  bool splits_tails_;
  Buffer<Tail> tails_;
  Buckets tile_lists_;
  Buffer<FrictionResidual> residuals_;
  Buffer<Index> condition_;
  std::vector<float> relaxations_;
};

}  // namespace seston
