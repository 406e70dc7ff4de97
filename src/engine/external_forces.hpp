// Owns the parameters of a rank's force terms, and launches their kernels.
#pragma once

#include "kernels/forces/external_forces.hpp"
#include "src/engine/anchors.hpp"
#include "src/engine/particles.hpp"
#include "src/geometry/wall_index.hpp"

namespace seston {

/// It does nothing if the case has no force term.
class ExternalForces {
 public:
  ExternalForces(const Model& model, const Plan& plan, const Domain& domain,
                 const Particles& particles);

  void set_spheres(const Spheres& spheres) { spheres_ = spheres; }

  /// The terms, for kernels that only read the forces.
  ExternalForceTerms fields(const Step& step) const;

  /// The terms, for kernels that also add each force's reaction to the spheres' sums.
  ExternalForceTerms with_recoil(const Step& step) const;

  const Anchors& anchors() const { return anchors_; }

  /// Gives the free particles their part of the step's kick, and the spheres' sums its opposite.
  void kick(const Step& step) const;

  /// Kicks exported states. `places` has their indices, or is null for the first `count` particles.
  void kick(const Step& step, const Index* places, Index count, ParticleState* states) const;

  /// Turns the swimmers, and records their tails' impulses if there is a fluid.
  template <class Real>
  void swim(const Step& step, const FluidView<Real>& fluid, const std::uint32_t* link_masks,
            const TailPush& push) const {
    const Phase phase(domain_.device, "swimmers");
    for_each(domain_.device, particles_.store().own_count(),
             Swim<Real>{.motion = particles_.motion(step),
                        .rules = swimmers_.data(),
                        .random = {model_.seed, Purpose::turning_noise, step.noise_step},
                        .fluid = fluid,
                        .walls = mask_finder(step, fluid.lattice, link_masks),
                        .push = push});
  }

  /// Finds the nodes of each particle's stencil that no wall hides from it.
  void find_stencil_masks(const Step& step, const Lattice& lattice,
                          const std::uint32_t* link_masks) const;

  /// Collective.
  std::array<double, ExternalTotals::term_count> totals(const Step& step) const;
  /// Collective.
  Symmetric virial(const Step& step) const;

 private:
  FindStencilMask mask_finder(const Step& step, const Lattice& lattice,
                              const std::uint32_t* link_masks) const;

  const Model& model_;
  Domain domain_;
  const Particles& particles_;
  std::optional<WallIndex> walls_;
  Buffer<RepulsionParams> repulsions_{domain_.device, model_.repulsions};
  std::vector<Buffer<AngularParams>> angular_;  ///< For each bonded kind.
  Buffer<TrapParams> traps_{domain_.device, model_.drives};
  Buffer<SwimParams> swimmers_{domain_.device, model_.swimmers};
  Spheres spheres_;
  Anchors anchors_;
};

}  // namespace seston
