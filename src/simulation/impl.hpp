// What a Simulation holds, and the calls on an open checkpoint that a run needs beside the public
// API. All that do work are collective.
#pragma once

#include <map>
#include <memory>

#include "seston/context.hpp"
#include "seston/simulation.hpp"
#include "src/simulation/checkpoint.hpp"

namespace seston {

class Measurements;
struct Engine;

struct Simulation::Impl {
  /// Makes an engine that is still to be started.
  Impl(Context where, RunRecord origin);
  Impl(const Impl&) = delete;
  ~Impl();

  /// Builds a new engine for `next` and starts it with `state`. Only if that succeeds does it
  /// replace the present one. Throws InputError, and RunError if the particles do not fit.
  void rebuild(RunRecord next, Snapshot state);

  /// Returns once the file is on the disk. `last_row` is that of the run's table.
  void write_checkpoint(const FilePath& path, std::string_view last_row = {});

  Context context;
  const Communicator& ranks;
  RunRecord record;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Measurements> measurements;

  struct Scheduled {
    Trigger trigger;
    Action action;
  };
  std::map<int, std::shared_ptr<Scheduled>> actions;  ///< By their numbers.
  int actions_added = 0;
  bool is_stopping = false;
};

/// Takes run.steps, run.tolerance, [output] and the files' paths from `given`, and all else from
/// `record`.
RunRecord with_same_physics(RunRecord record, const Case& given);

/// Throws InputError for what only a resolved case shows to be wrong with [output]. Local.
void check_output(const Case& resolved);

Simulation resume(const Case& given, const Checkpoint& checkpoint, const Context& context);
Simulation new_stage(const Case& given, const Checkpoint& checkpoint, const Context& context);

}  // namespace seston
