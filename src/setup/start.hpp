// The state at step 0 of a new run.
#pragma once

#include "src/engine.hpp"

namespace seston {

/// Reads or generates the particles, draws the fluid and starts the engine. Throws InputError.
void start_fresh(Engine& engine, const ResolvedCase& resolved, const Placement& placement,
                 MPI_Comm communicator);

}  // namespace seston
