// An engine with the record of its run: the three ways to start one, and saving it.
#pragma once

#include <memory>

#include "src/analysis/measurements.hpp"
#include "src/engine.hpp"
#include "src/run/checkpoint.hpp"

namespace seston {

/// What seston::Simulation hides. Tests and benchmarks use it to reach the engine, or to run on
/// another communicator. All calls that do work are collective.
class System {
 public:
  static std::unique_ptr<System> fresh(const Case& given, const Placement& placement,
                                       const Communicator& ranks);

  /// Takes run.steps, [output] and the files' paths from `given`, and all else from the checkpoint.
  static std::unique_ptr<System> resume(const Case& given, const Checkpoint& checkpoint,
                                        const Placement& placement);

  static std::unique_ptr<System> new_stage(const Case& given, const Checkpoint& checkpoint,
                                           const Placement& placement);

  Engine& engine() { return engine_; }

  /// Step and observe through these, or no averages are taken.
  Measurements& measurements() { return *measurements_; }

  const Communicator& ranks() const { return ranks_; }
  const RunRecord& record() const { return record_; }
  const Case& settings() const { return record_.resolved.settings; }

  /// Returns once the file is on the disk. `last_row` is that of the run's table.
  void write_checkpoint(const FilePath& path, std::string_view last_row = {});

 private:
  System(RunRecord record, const Placement& placement, const Communicator& ranks);
  static std::unique_ptr<System> create(RunRecord record, const Placement& placement,
                                        const Communicator& ranks);
  void load(const Checkpoint& checkpoint, const Engine::Clock& clock);

  RunRecord record_;
  Communicator ranks_;
  Engine engine_;
  std::optional<Measurements> measurements_;
};

}  // namespace seston
