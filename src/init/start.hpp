// The state at step 0 of a new run.
#pragma once

#include "src/config/model.hpp"

namespace seston {

struct Engine;

/// Reads or generates the particles, draws the fluid and starts the engine. Throws InputError.
void start_fresh(Engine& engine, const ResolvedCase& resolved);

/// Throws the InputError with which a run would refuse the positions that the case lists or reads.
/// It needs no fluid, and pushes nothing apart. The model must have its solids. Local.
void check_given_positions(const ResolvedCase& resolved, const Model& model);

}  // namespace seston
