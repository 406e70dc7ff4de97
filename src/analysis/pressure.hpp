// The pressure tensors of the particles and of the fluid, in the case's units. Collective.
#pragma once

#include "src/engine/engine.hpp"

namespace seston {

SymmetricTensor particle_pressure(Engine& engine);

/// The traceless part. The density fixes the trace.
SymmetricTensor fluid_pressure(Engine& engine);

/// The shear stress and the viscosity, from the pressure tensors in `seen`.
ShearResponse shear_response(Engine& engine, const Observables& seen);

}  // namespace seston
