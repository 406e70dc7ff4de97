// One rank's fluid, particles, bodies and walls, and the operations on them.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "decomposition/binding.hpp"
#include "decomposition/id_rows.hpp"
#include "seston/observables.hpp"
#include "seston/snapshot.hpp"
#include "src/engine/coupling.hpp"
#include "src/engine/error_monitor.hpp"
#include "src/engine/flow_monitor.hpp"
#include "src/engine/fluid_sums.hpp"
#include "src/engine/lees_edwards.hpp"
#include "src/engine/walls.hpp"

namespace seston {

/// The thermal motion of free particles and rigid bodies. It is measured just after friction, since
/// stiff bonds make the velocities at the end of a step too cold.
struct ThermalMotion {
  std::int64_t step = 0;
  Symmetric flux{};  ///< The sum of m v v.
  double twice_energy = 0;
  double freedoms = 0;
};

/// Simulation drives an engine, and src/analysis runs its own kernels on the members. Calls are
/// collective unless they are marked local.
struct Engine {
  /// Splits the box and allocates the fluid, at rest. `bound` must outlive the engine. Throws
  /// InputError.
  Engine(const ResolvedCase& resolved, const Binding& bound);
  Engine(Model given, const Binding& bound);
  Engine(const Engine&) = delete;

  // Taking the state in: engine.cpp.

  /// Call once. Any rank may pass any particles, each with its bonded groups. Every rank passes all
  /// bodies, and its own block of the fluid unless that has been drawn or loaded. Throws RunError
  /// if particles overlap.
  void start(Snapshot state);
  /// Draws a thermal fluid whose momentum cancels that of the particles in `state`.
  void draw_fluid(const LocalSnapshot& state = {});
  /// Loads a part of the fluid, and converts its precision and units if they differ. Local.
  void load_fluid(const FluidSlab& slab, const Units& stored);

  /// For the push-off: returns the largest pair or bond force, and kicks each particle that feels
  /// one above `limit` in a random direction. Both are in the engine's units.
  double kick_overlapping(double limit);

  // Stepping: time_step.cpp.

  /// Throws RunError if the run blows up, after which the engine is of no further use.
  void advance(std::int64_t steps);
  /// Rebuilds the lists if some particle has moved half the skin.
  void update_lists();
  /// Receives the last halo, waits for the device, and throws if any rank has a fault.
  void synchronize();
  /// For kernels that measure the present state. Its kick completes the velocities. Local.
  Step present() const;
  /// For kernels that reproduce the noise of the fluid's next collision. Local.
  Step coming_fluid_step() const;

  // Measuring: observe.cpp and thermal_motion.cpp.

  /// The totals that every run reports. src/analysis adds the others.
  Observables observe();
  /// The result is cached until the next step.
  const ThermalMotion& thermal_motion();

  // Handing the state out: export.cpp. Each rank gets the same range of ids at every call.

  /// All of the state but the settings. Like the three calls after it, it throws RunError if the
  /// next step could not be taken.
  Snapshot snapshot();
  std::vector<ParticleState> particle_states();
  LocalSnapshot save_particles();
  /// Calls `take` for one range of ids after another, which bounds the host memory.
  void save_particles(std::size_t max_per_rank, const std::function<void(LocalSnapshot)>& take);
  ParticleCounts count_particles();
  /// Local.
  std::vector<BodyState> body_states() const;

  /// Reuses the memory of `frame`.
  ParticleFrame particle_frame(ParticleFrame frame = {});
  /// The first rank gets all rigid bodies, numbered from 1.
  ParticleFrame body_frame();
  /// This rank's block, in global nodes. Local.
  Region fluid_region() const;
  /// Local.
  FluidFrame fluid_frame(const Region& part);

  /// Updates the lists, and finds the bodies' whole-step velocities.
  void prepare_export();
  /// Writes the particles at `indices`, or with null the first ones, into device memory.
  /// `with_kick` completes the velocities. Call prepare_export() first. Local.
  void export_states(bool with_kick, const Index* indices, Index count,
                     ParticleState* states) const;
  /// Downloads the particles, and redistributes them so that each rank has a contiguous range of
  /// ids.
  std::vector<ParticleState> states_in_rows(bool with_kick);

  /// For benchmarks. Local.
  struct Traffic {
    std::size_t halo_bytes = 0;  ///< Sent in one step.
    std::size_t ghost_bytes = 0;
    std::int64_t rebuilds = 0;
  };
  Traffic traffic() const;

  Model model;
  const Binding& binding;
  Communicator ranks;
  Plan plan;
  Routes routes;
  Domain domain;
  ErrorMonitor error_monitor;
  std::unique_ptr<Event> moved;  ///< Recorded once a step's particles have moved.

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

 private:
  /// Forces are summed for output only in the last few of the `steps_left`.
  Step prepare_step(std::int64_t steps_left);
  void time_step(const Step& step);
  void finish_step(const Step& step);
  void propel_swimmers(const Step& step);
  void integrate(Part part, const Step& step);
  void record_friction_impulse();
  void check_fluid();

  /// With substeps, a particle's velocity equals its drift only at the end of a fluid step, midway
  /// between two frictions. This stores those velocities, to be reported until the next fluid step.
  void hold_velocities();
  void download_states(bool with_kick, const Index* indices, std::span<ParticleState> states);

  Double3 momentum_before_friction_{};
};

}  // namespace seston
