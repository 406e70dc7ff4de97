// Moving a snapshot between ranks, and checking one that comes from outside. All calls that take a
// communicator or an engine are collective.
#pragma once

#include "decomposition/communicator.hpp"
#include "seston/snapshot.hpp"
#include "src/config/usage.hpp"

namespace seston {

struct Engine;

/// Returns the nodes in `wanted`, from the slabs of all ranks. Throws InputError unless those hold
/// each of these nodes once, in one format.
FluidSlab redistribute(const FluidSlab& own, const Region& wanted, const Communicator& ranks);

/// Gives every rank all but the particles and the fluid of the first rank whose snapshot has
/// settings. Throws InputError if there is none, or if another rank's is from another step.
void broadcast_header(Snapshot& state, const Communicator& ranks);

/// Throws InputError unless a snapshot with the engine's layout is complete and consistent. It
/// gives each rank its range of ids and its block of the fluid.
void check_and_distribute(Snapshot& state, const Engine& engine, const Usage& usage);

}  // namespace seston
