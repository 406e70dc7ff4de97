// A rank's particles, with their ghosts and lists.
#pragma once

#include <vector>

#include "decomposition/ghosts.hpp"
#include "decomposition/migration.hpp"
#include "kernels/coupling/friction.hpp"
#include "kernels/particles/lists.hpp"
#include "src/config/plan.hpp"
#include "src/engine/step.hpp"

namespace seston {

class Particles {
 public:
  /// Any rank may pass any particles. The lists are still to be built. Collective.
  Particles(const Model& model, const Plan& plan, const Domain& domain, LocalSnapshot share);

  const ParticleStore& store() const { return store_; }
  const ParticleCounts& counts() const { return counts_; }

  /// Migrates and sorts the particles, exchanges ghosts, and builds the lists.
  /// Collective; throws RunError.
  void rebuild(const Step& step);

  Motion motion(const Step& step) const;

  /// Takes one part of the particles through a whole step.
  template <Scope S, class Medium>
  void move(Part part, const Medium& medium, const Step& step) const {
    const bool is_interior = part == Part::interior;
    if (!is_interior && !domain_.grid.has_exchanges()) return;
    const Phase phase(domain_.device, is_interior ? "particles" : "particles, boundary");
    for_each(domain_.device, is_interior ? store_.own_count() : ghosts_.ghosted_count(),
             MoveParticles<S, Medium>{
                 motion(step), medium, {is_interior ? nullptr : ghosts_.ghosted()}});
  }

  void send_ghosts(const Step& step);
  void receive_ghosts();
  std::size_t ghost_bytes() const { return ghosts_.outgoing_bytes(); }

  void end_step() { store_.swap_compact_positions(); }

 private:
  const Model& model_;
  const Plan& plan_;
  Domain domain_;
  Buffer<TypeParams> types_{domain_.device, model_.types};
  Buffer<TypeParams> frictionless_types_;
  Buffer<SplinePiece> spline_{domain_.device, *model_.spline};
  Buffer<PairParams> pairs_;
  Buffer<BondParams> bonds_{domain_.device, model_.bonds};
  ForceField field_;
  CellGrid cells_ = plan_.cell_grid(model_, domain_.ranks.rank());
  double ghost_width_ = plan_.ghost_width;
  bool has_been_listed_ = false;
  ParticleCounts counts_;
  ParticleStore store_;
  ParticleLists lists_{domain_.device, model_.shear_velocity.has_value()};
  Migration migration_{domain_};
  Ghosts ghosts_;
};

}  // namespace seston
