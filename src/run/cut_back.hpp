// Brings the files that a run appends to in line with the checkpoint that it resumes from.
#pragma once

#include <mpi.h>

#include <cstdint>

#include "seston/case.hpp"
#include "src/run/log.hpp"
#include "src/run/run_folder.hpp"

namespace seston {

/// Drops the records after `step`, and warns of each file that ends earlier than the checkpoint's
/// `settings` say. That is no error, as the interval may have changed just before it. Collective.
void cut_back_results(const RunFolder& folder, std::int64_t step, const Case& settings,
                      MPI_Comm ranks, Log& log);

}  // namespace seston
