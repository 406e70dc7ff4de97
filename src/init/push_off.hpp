// Pushes generated particles apart, on the ordinary engine with soft potentials and no fluid.
#pragma once

#include "seston/placement.hpp"
#include "src/init/sources.hpp"

namespace seston {

/// The overlap that may be left, as a part of the contact distance.
inline constexpr double max_start_overlap = 0.2;

/// Listed and read particles stay where they are. Collective; throws InputError if there is no
/// room.
void push_apart(SourcedParticles& particles, const Case& settings, const Model& model,
                const Placement& placement, const Communicator& ranks);

}  // namespace seston
