// What an engine is made of, and the schedule of its time step.
#pragma once

#include <optional>

#include "decomposition/binding.hpp"
#include "decomposition/id_rows.hpp"
#include "src/engine.hpp"
#include "src/engine/coupling.hpp"
#include "src/engine/error_monitor.hpp"
#include "src/engine/flow_monitor.hpp"
#include "src/engine/fluid_sums.hpp"
#include "src/engine/lees_edwards.hpp"
#include "src/engine/walls.hpp"

namespace seston {

/// Of the free particles and the rigid bodies, just after friction: stiff bonds make the velocities
/// at the end of a step read cold.
struct ThermalMotion {
  std::int64_t step = 0;
  Symmetric flux{};  ///< The sum of m v v.
  double twice_energy = 0;
  double freedoms = 0;
};

struct Engine::Parts {
  Parts(Model given, const Placement& placement, const Communicator& communicator);

  /// With `sums_forces`, it also sums the loads on walls and rigid bodies, and with
  /// `sums_friction` the particles' impulse on the fluid.
  void take_step(bool sums_forces, bool sums_friction);
  void advance_fluid(const Step& step);
  void move_in_fluid(const Step& step);
  void move_alone(const Step& step);

  /// Rebuilds the lists if some particle has used up its part of the skin.
  void update_lists();

  /// Lets the last halo arrive, waits for the device, and throws if a rank has a fault.
  void synchronize();

  /// For kernels that look at the present state. Its kick completes the velocities.
  Step present() const;
  Step coming(bool sums_forces);

  /// The particle step that ends with the fluid's next.
  Step coming_fluid_step() const;

  /// It is found once for each step. Collective.
  const ThermalMotion& thermal_motion();

  /// With substeps, friction acts once in a step of the fluid, and forces speed a particle up in
  /// between. Its velocity equals its drift only midway, at the end of the fluid's step. This keeps
  /// the present velocities, to be reported until the next. Collective.
  void hold_velocities();

  /// Makes the lists valid, and finds the bodies' whole-step velocities. Collective.
  void prepare_export();

  // These need valid lists. `with_kick` completes the velocities, and needs the call above.

  /// Writes the particles at the given places, or with null the first ones, into device memory.
  void export_states(bool with_kick, const Index* places, Index count, ParticleState* states) const;
  /// Writes those at these places into host memory.
  void download_states(bool with_kick, const Index* places, std::span<ParticleState> states);
  /// Deals all ranks' out in rows.
  std::vector<ParticleState> states_in_rows(bool with_kick);

  Model model;
  Communicator ranks;
  Binding binding;
  Plan plan;
  Routes routes;
  Domain domain;
  ErrorMonitor error_monitor;
  std::unique_ptr<Event> moved;

  std::optional<Walls> walls;
  std::optional<Fluid> fluid;
  std::optional<FluidSums> fluid_sums;
  std::optional<FlowMonitor> monitor;
  std::optional<Particles> particles;
  std::optional<ExternalForces> fields;
  std::optional<Bodies> bodies;
  std::optional<Coupling> coupling;
  std::optional<IdRows> rows;
  Buffer<ParticleState> frame_states{domain.device, 0, Memory::host};

  std::optional<ThermalMotion> thermal;
  Clock clock;
  LeesEdwards lees_edwards{model, {}};
  bool lists_stale = true;
  std::int64_t rebuilds = 0;
};

}  // namespace seston
