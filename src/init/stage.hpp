// Continuing from an earlier state, whose case may have had other parameters.
#pragma once

#include "seston/snapshot.hpp"
#include "src/config/model.hpp"

namespace seston {

struct Engine;

/// As `resolve`, but it takes the box and the particles from `earlier`, and opens no file. Throws
/// InputError if the case does not fit the earlier one.
ResolvedCase resolve_stage(const Case& given, const ResolvedCase& earlier);

/// Converts a snapshot to the numbering, spheres and units of the resolved case `now`, and starts
/// the engine with it. Rigid beads follow a body that was moved. Collective; throws RunError if the
/// particles do not fit the case.
void start_from(Engine& engine, const Case& now, Snapshot state);

}  // namespace seston
