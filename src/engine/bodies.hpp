// All rigid bodies, and this rank's share of their beads.
#pragma once

#include <functional>

#include "kernels/bodies/friction.hpp"
#include "kernels/bodies/motion.hpp"
#include "src/engine/external_forces.hpp"
#include "src/engine/sphere_contacts.hpp"

namespace seston {

/// Calls that move or complete the bodies are collective.
class Bodies {
 public:
  Bodies(const Model& model, const Domain& domain, const Particles& particles,
         ExternalForces& fields, const std::vector<BodyState>& states, double longest_arm);

  /// Call whenever the particles' lists have been rebuilt.
  void rebuild();

  /// The kick and the first half drift. Call it after ExternalForces::kick.
  void begin_step(const Step& step);

  template <class Real>
  void apply_friction(const FrictionIteration<Real>& iteration, const Step& step);

  void end_step(const Step& step);

  /// The virial of the constraint forces in the last step, if that step summed forces.
  std::vector<double> virial() const;

  /// Applies the outstanding half kick to a copy of the bodies. Until the next step, the poses are
  /// those of the copy.
  void complete(const Step& present);
  const Buffer<BodyState>& completed() const { return completed_; }

  /// The total over all ranks.
  std::int64_t bead_count() const { return bead_count_; }

  const Buffer<BodyState>& stored() const { return states_; }
  BodyArrays arrays(const Step& step) const;
  Double3 momentum(const Step& present) const;

  /// Sums over a body's beads, with their lever arms r.
  struct Sums {
    Double3 impulse;
    Double3 moment;
    double second_moment;  ///< The sum of damping r^2.
  };
  /// `share` launches a kernel that gives each bead's BeadImpulse.
  std::vector<Sums> sum_over_beads(const Step& present,
                                   const std::function<void(const BodyArrays&)>& share);

 private:
  Index count() const { return static_cast<Index>(states_.size()); }
  Index particle_count() const { return particles_.store().own_count(); }
  void gather_kicks(const Step& step);
  template <int TermCount>
  void sum_bead_impulses(const Step& step);
  void add_virial(const Step& step);

  const Model& model_;
  Domain domain_;
  const Particles& particles_;
  const ExternalForces& fields_;
  double longest_arm_;
  float scale_;
  std::int64_t bead_count_ = 0;
  bool has_molecules_ = false;
  Buffer<BodyParams> rules_;
  Buffer<BodyState> states_;
  Buffer<BodyState> completed_;
  bool is_complete_ = false;
  bool has_poses_ = false;
  Buffer<Pose> poses_;
  Buffer<BodySums> sums_;
  Buffer<BeadImpulse> shares_;
  Buckets beads_;
  SphereContacts contacts_;
  SumsOf<RigidVirial> virial_{};
};

}  // namespace seston
