// Pushes generated particles apart, on the ordinary engine with soft potentials and no fluid.
#pragma once

#include "decomposition/binding.hpp"
#include "src/init/sources.hpp"

namespace seston {

/// Listed and read particles stay where they are. Collective; throws InputError if there is no
/// room.
void push_apart(SourcedParticles& particles, const Case& settings, const Model& model,
                const Binding& binding);

}  // namespace seston
