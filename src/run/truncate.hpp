// Brings the files that a run appends to in line with the checkpoint that it resumes from.
#pragma once

#include "src/run/log.hpp"
#include "src/run/run_folder.hpp"
#include "src/simulation/impl.hpp"

namespace seston {

/// Throws InputError unless all result files belong to the checkpoint's run, and `simulation` can
/// continue them. It changes nothing, but for repairing the files of a killed run. Collective.
void require_own_results(const RunFolder& folder, const Checkpoint& checkpoint,
                         Simulation& simulation);

/// Drops the records after the checkpoint, and warns of each file that ends earlier than its case
/// says. That is no error, as the interval may have changed just before it. Collective.
void truncate_results(const RunFolder& folder, const Checkpoint& checkpoint, Log& log);

}  // namespace seston
