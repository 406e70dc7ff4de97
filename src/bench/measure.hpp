// Times the steps of a case, through the same engine calls that a run makes.
#pragma once

#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "src/engine/engine.hpp"

namespace seston::bench {

struct Settings {
  Placement placement;
  double seconds = 1;          ///< Roughly how long the timed steps take.
  std::int64_t log_every = 0;  ///< How often the observables are measured on the way.
};

/// A phase of a step on rank 0, in seconds since the recording began.
struct PhaseSpan {
  std::string phase;
  bool is_message;
  double begin;
  double end;
};

struct Result {
  std::string name{};
  std::string placement{};
  int ranks = 0;
  std::int64_t nodes = 0;
  std::int64_t particles = 0;
  double set_up_seconds = 0;
  double step_seconds = 0;  ///< The median of five stretches.
  double steps_per_rebuild = 0;
  int coupling_iterations = 0;

  // The remaining figures are those of rank 0.
  double min_bytes = 0;  ///< The least traffic of a step: one read and one write.
  double copy_bytes_per_second = 0;
  std::size_t fluid_memory = 0;
  std::size_t particle_memory = 0;  ///< At its highest.
  Engine::Traffic traffic{};
  std::vector<std::pair<std::string, double>> phase_seconds{};  ///< In a mean step.
  std::vector<PhaseSpan> timeline{};                            ///< Of two steps without a rebuild.
};

/// Collective. Throws InputError and RunError.
Result measure(const std::string& name, const Case& given, const Settings& settings,
               const Communicator& ranks);

}  // namespace seston::bench
