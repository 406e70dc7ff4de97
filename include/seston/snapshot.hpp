// The exact state of a simulation, as it leaves one and enters one.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "seston/case.hpp"
#include "seston/state.hpp"

namespace seston {

/// The step, and what the integrator carries from one step to the next, in the engine's units.
struct Clock {
  std::int64_t step = 0;
  std::int64_t noise_offset = 0;     ///< The steps of earlier stages, so that no noise repeats.
  int coupling_iterations = 0;       ///< Zero if they are still to be counted.
  bool is_stabilized = false;        ///< Whether the flow has called for the stabilized collision.
  LeesEdwardsOffset first_offset{};  ///< At step 0.

  // These three have entries for each step of the last two fluid steps.
  std::vector<double> wall_loads{};    ///< The impulse and its moment on each wall.
  std::vector<double> rigid_virial{};  ///< What keeping the bodies rigid adds to the virial.
  std::vector<double> anchor_loads{};  ///< The impulse on each fixed or trapped type.

  std::vector<double> friction_impulse{};    ///< The last on the fluid, if particles drift in it.
  std::vector<double> staggered_momentum{};  ///< At the start of a fluid step that removes it.
  std::vector<double> compression{};         ///< The densities that probes of the flow have found.

  // With substeps, these two hold between two fluid steps.
  bool holds_velocities = false;      ///< Whether ParticleState::held_velocity is in use.
  std::vector<double> held_bodies{};  ///< The velocity and the angular velocity of each body.
};

/// One rank's part of the state. The particles, their bonded groups and the fluid may be spread
/// over the ranks in any way. The bodies and all other fields are the same on every rank.
struct Snapshot : LocalSnapshot {
  FluidSlab fluid{};
  Clock clock{};
  LeesEdwardsOffset offset{};
  bool has_nonuniform_flow = false;  ///< If so, temperatures must leave out the local flow.
  Units units{};                     ///< Those of all numbers above, in the case's units.
  std::shared_ptr<const Case>
      settings{};  ///< The case that it was taken under, defaults filled in.
};

}  // namespace seston
