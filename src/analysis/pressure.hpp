// The pressure tensors of the particles and of the fluid, in the case's units. Collective.
#pragma once

#include "src/engine.hpp"

namespace seston {

SymmetricTensor particle_pressure(Engine::Parts& parts);

/// Without its trace, which the density fixes.
SymmetricTensor fluid_pressure(Engine::Parts& parts);

/// From the two pressures that `seen` has.
ShearResponse shear_response(Engine::Parts& parts, const Observables& seen);

}  // namespace seston
