// Decides from a folder's contents and the options how a run begins.
#pragma once

#include "seston/run.hpp"
#include "src/run/log.hpp"
#include "src/run/run_folder.hpp"
#include "src/run/stop_signals.hpp"
#include "src/simulation/impl.hpp"

namespace seston {

struct StartedRun {
  Simulation simulation;
  bool is_saved = false;  ///< checkpoint.h5 holds this very state.
};

/// Resumes the run in `folder`, or starts one, and claims the folder once that has succeeded.
/// Collective; throws InputError if it would replace results without --overwrite, and RunError
/// if it is asked to stop before it replaces them.
StartedRun start_or_resume(const Case& given, const RunOptions& options, RunFolder& folder,
                           const StopSignals& signals, const Context& context, Log& log);

}  // namespace seston
