// Seston as a library: a simulation to step and look at. seston/run.hpp does a whole run.
//
// A simulation is spread over MPI_COMM_WORLD. Every rank makes the same calls, in the same order,
// except where a call is marked local. InputError and RunError are thrown on every rank.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "seston/averages.hpp"
#include "seston/case.hpp"
#include "seston/error.hpp"
#include "seston/mpi_session.hpp"
#include "seston/observables.hpp"
#include "seston/placement.hpp"
#include "seston/run.hpp"
#include "seston/version.hpp"

namespace seston {

class System;

class Simulation {
 public:
  /// Sets up a case at step 0.
  explicit Simulation(const Case& settings, const Placement& placement = {});

  /// Goes on from a checkpoint, with the same bits as if the run had not stopped. Throws
  /// InputError if a data or geometry file has changed.
  static Simulation resume(const std::filesystem::path& checkpoint,
                           const Placement& placement = {});

  /// Starts at step 0 with the state of a checkpoint and the parameters of `settings`.
  static Simulation new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                              const Placement& placement = {});

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// The case with all that it left open filled in: box, cells, masses, frictions. Local.
  const Case& settings() const;

  /// Local.
  std::int64_t step() const;

  /// Throws RunError if the run blows up. It does not stop at run.steps.
  void advance(std::int64_t steps);

  Observables observe();

  /// The averages so far, which advance() samples as Case::output asks. Local.
  std::vector<CorrelationsAtLag> correlations() const;
  std::vector<ProfileBin> profile() const;

  /// This rank's rows of the table of all particles.
  ParticleFrame particles();

  /// The rigid bodies, all of which the first rank gets.
  ParticleFrame bodies();

  /// This rank's block of the fluid, which is empty if the case has none. Local.
  FluidFrame fluid();

  /// Writes a checkpoint. A file of that name is replaced atomically.
  void save(const std::filesystem::path& checkpoint);

 private:
  explicit Simulation(std::unique_ptr<System> system);

  std::unique_ptr<System> system_;
};

}  // namespace seston
