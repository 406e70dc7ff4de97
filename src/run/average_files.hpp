// correlations.csv and profile.csv, which show the averages in the newest checkpoint.
#pragma once

#include "src/run/run_folder.hpp"
#include "src/simulation/impl.hpp"

namespace seston {

/// Replaces each file atomically, if its average has a sample. Collective.
void write_averages(Simulation& simulation, const RunFolder& folder);

/// Throws InputError if an average would begin anew on top of its file. Collective.
void require_averages_kept(const Case& given, const OutputSettings& before,
                           const RunFolder& folder);

}  // namespace seston
