// A new stage, which takes its box and its particles from an earlier run.
#pragma once

#include "src/setup/model.hpp"

namespace seston {

/// As `resolve`, but it opens no file. Throws InputError if the case does not fit the earlier one.
ResolvedCase resolve_stage(const Case& given, const ResolvedCase& earlier);

/// Brings stored particles to a case's numbering of types, its spheres and its engine's units.
void carry_over(ParticleShare& share, const Case& before, const Units& stored, const Case& now,
                const Model& model, const Slide& slide);

}  // namespace seston
