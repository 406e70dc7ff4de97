// The pressure tensors of the particles and of the fluid, in the case's units. Collective.
#pragma once

#include "src/engine/engine.hpp"

namespace seston {

SymmetricTensor particle_pressure(Engine& engine);

/// Without its trace, which the density fixes.
SymmetricTensor fluid_pressure(Engine& engine);

/// From the two pressures that `seen` has.
ShearResponse shear_response(Engine& engine, const Observables& seen);

}  // namespace seston
