// A new stage, which takes its box and its particles from an earlier run.
#pragma once

#include "src/config/model.hpp"
#include "src/engine.hpp"

namespace seston {

/// As `resolve`, but it opens no file. Throws InputError if the case does not fit the earlier one.
ResolvedCase resolve_stage(const Case& given, const ResolvedCase& earlier);

/// Brings stored particles to a case's numbering of types, its spheres and its engine's units.
void carry_over(LocalSnapshot& share, const Case& before, const Units& stored, const Case& now,
                const Model& model, const LeesEdwardsOffset& slide);

/// Throws RunError if the walls have changed, and a bond passes through one. Collective.
void check_bonds_at_new_walls(LocalSnapshot& share, const Case& before, const Case& now,
                              const Model& model, const Communicator& ranks);

/// Throws RunError if shells that a new stage has made larger now overlap. Collective.
void require_room_for_shells(Engine& engine, const Case& before, const Case& now);

}  // namespace seston
