// What pushes a rank's particles besides their pairs and bonds: walls, spheres, angles, traps and
// thrust.
#pragma once

#include "kernels/forces/external_forces.hpp"
#include "src/engine/anchors.hpp"
#include "src/engine/particles.hpp"
#include "src/geometry/wall_index.hpp"

namespace seston {

/// Does nothing if the case has none of them.
class ExternalForces {
 public:
  ExternalForces(const Model& model, const Plan& plan, const Domain& domain,
                 const Particles& particles);

  void set_spheres(const Spheres& spheres) { spheres_ = spheres; }

  /// For kernels that change nothing.
  ExternalForceTerms fields(const Step& step) const;

  /// For kernels whose forces on particles also add their opposite to the spheres' sums.
  ExternalForceTerms with_recoil(const Step& step) const;

  const Anchors& anchors() const { return anchors_; }

  /// Gives the free particles their part of the step's kick, and the spheres' sums its opposite.
  void kick(const Step& step) const;

  /// The same for the states of the particles at these places, or with null of the first ones.
  void kick(const Step& step, const Index* places, Index count, ParticleState* states) const;

  /// Turns the swimmers, and notes their tails' impulses if there is a fluid.
  template <class Real>
  void swim(const Step& step, const FluidView<Real>& fluid, const std::uint32_t* link_masks,
            const TailPush& push) const {
    const Phase phase(domain_.device, "swimmers");
    for_each(domain_.device, particles_.store().own_count(),
             Swim<Real>{particles_.motion(step),
                        swimmers_.data(),
                        {model_.seed, Purpose::turning_noise, step.noise_step},
                        fluid,
                        mask_finder(step, fluid.lattice, link_masks),
                        push});
  }

  /// Notes which nodes of its stencil each particle can see from where it is.
  void find_stencil_masks(const Step& step, const Lattice& lattice,
                          const std::uint32_t* link_masks) const;

  // These two are collective.
  std::array<double, ExternalTotals::term_count> totals(const Step& step) const;
  Symmetric virial(const Step& step) const;

 private:
  bool has_kicks() const;
  FindStencilMask mask_finder(const Step& step, const Lattice& lattice,
                              const std::uint32_t* link_masks) const;

  const Model& model_;
  Domain domain_;
  const Particles& particles_;
  std::optional<WallIndex> walls_;
  Buffer<RepulsionParams> repulsions_;
  Buffer<AngularParams> angles_;
  Buffer<TrapParams> drives_;
  Buffer<SwimParams> swimmers_;
  Spheres spheres_;
  Anchors anchors_;
};

}  // namespace seston
