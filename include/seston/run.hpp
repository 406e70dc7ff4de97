// A whole run with its output folder, as the command `seston run` does it.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>

#include "seston/case.hpp"
#include "seston/placement.hpp"

namespace seston {

class Context;

/// docs/commands.md explains these under the options of the same names.
struct RunOptions {
  std::filesystem::path output = "out";
  Placement placement{};
  std::optional<std::filesystem::path> from{};
  bool overwrite = false;
  std::optional<double> time_limit{};  ///< In seconds, counted from `started`.
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();

  std::ostream* log = &std::cout;  ///< Used on rank 0. Null for silence.
  bool progress_bar = false;       ///< Redraws one line, in place of plain lines of progress.
};

struct RunResult {
  std::int64_t step = 0;  ///< That of the checkpoint which the run leaves.
  bool finished = false;  ///< If false, it stopped early, and the same call resumes it.
};

/// Starts or resumes the run in `options.output`. While it lasts, `seston stop`, SIGUSR1, SIGTERM
/// and SIGINT make it stop with a checkpoint. Collective on MPI_COMM_WORLD; throws InputError and
/// RunError.
RunResult run(const Case& settings, const RunOptions& options = {});

/// Runs on the ranks and the device of `context`, and ignores `options.placement`.
RunResult run(const Case& settings, const RunOptions& options, const Context& context);

}  // namespace seston
