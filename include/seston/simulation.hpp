// Seston as a library: a simulation to step, observe and change. docs/library.md has an example.
//
// Every rank of a simulation makes the same calls in the same order, except where a call is marked
// local. InputError and RunError are thrown on every rank.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "seston/averages.hpp"
#include "seston/case.hpp"
#include "seston/error.hpp"
#include "seston/mpi_session.hpp"
#include "seston/observables.hpp"
#include "seston/placement.hpp"
#include "seston/run.hpp"
#include "seston/snapshot.hpp"
#include "seston/trigger.hpp"
#include "seston/version.hpp"

namespace seston {

class Context;  // in seston/context.hpp

class Simulation {
 public:
  // Each way to start takes a Context, or else a Placement on MPI_COMM_WORLD.

  /// Sets up a case at step 0.
  Simulation(const Case& settings, const Context& context);
  explicit Simulation(const Case& settings, const Placement& placement = {});

  /// Continues from a checkpoint, with the same bits as if the run had not stopped. Throws
  /// InputError if a data or geometry file has changed.
  static Simulation resume(const std::filesystem::path& checkpoint, const Context& context);
  static Simulation resume(const std::filesystem::path& checkpoint,
                           const Placement& placement = {});

  /// Starts at step 0 with the state of a checkpoint and the parameters of `settings`.
  static Simulation new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                              const Context& context);
  static Simulation new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                              const Placement& placement = {});

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// The case with its defaults filled in: box, cells, masses, frictions. Local.
  const Case& settings() const;
  /// Local.
  std::int64_t step() const;

  /// Takes so many steps, and calls the actions that are due after each. It does not stop at
  /// run.steps. Throws RunError if the run blows up, after which only restore() is of use.
  void advance(std::int64_t steps);

  /// Actions that are due at the same step run in the order in which they were added. Returns a
  /// number for remove_action().
  int add_action(Trigger trigger, Action action);
  void remove_action(int number);
  /// Called from an action on any rank, it makes advance() return after this step's actions. Local.
  void stop();

  Observables observe();

  /// The averages so far, which advance() samples as Case::output asks. Local.
  std::vector<CorrelationsAtLag> correlations() const;
  std::vector<ProfileBin> profile() const;

  /// This rank's rows of the table of all particles. It reuses the memory of `recycled`.
  ParticleFrame particles(ParticleFrame recycled = {});
  /// The rigid bodies, all of which the first rank gets.
  ParticleFrame bodies();

  /// This rank's block of the fluid, which is empty if the case has none, or a part of that block.
  /// Local.
  Region fluid_block() const;
  FluidFrame fluid();
  FluidFrame fluid(const Region& part);

  /// This rank's part of the state: a range of the particles in id order, and its block of fluid.
  Snapshot snapshot();
  /// The whole state on rank `root`, and an empty snapshot on the others.
  Snapshot snapshot(int root);

  /// Replaces the state by that of all ranks' snapshots together. A rank may pass an empty one. The
  /// parameters and the actions stay. Throws InputError, and then changes nothing.
  void restore(Snapshot state);

  /// Between the case's coordinates and a snapshot's fixed-point positions. The boxes that a
  /// position lies beyond the real one are added to `image`. Local.
  Double3 position_of(const FixedPosition& position) const;
  FixedPosition to_fixed_point(const Double3& position, Int3& image) const;

  /// Changes parameters, each given as KEY=VALUE as for `--set`. The state and the step stay.
  /// Throws InputError for a key of the layout or an unstable value, and then changes nothing.
  void set(const std::vector<std::string>& assignments);

  /// Writes a checkpoint. A file of that name is replaced atomically.
  void save(const std::filesystem::path& checkpoint);

  // For Seston's own layers.
  struct Impl;
  explicit Simulation(std::unique_ptr<Impl> made);
  Impl& impl() const;

 private:
  std::unique_ptr<Impl> impl_;
};

}  // namespace seston
