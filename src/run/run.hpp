// seston::run on any communicator, with the time that it took.
#pragma once

#include <mpi.h>

#include <cstdint>

#include "seston/run.hpp"

namespace seston {

/// What one call of run did, with the seconds of the slowest rank.
struct RunReport {
  RunResult result;
  std::int64_t steps = 0;
  double step_seconds = 0;
  double output_seconds = 0;
  double checkpoint_seconds = 0;
};

RunReport run_on(MPI_Comm ranks, const Case& settings, const RunOptions& options);

}  // namespace seston
