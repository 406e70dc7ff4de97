// The rotational diffusion of swimmers, part of which comes from a thermal fluid's vorticity.
#pragma once

#include "src/config/resolve.hpp"

namespace seston {

/// The rotational diffusion that the fluid's fluctuations alone give a swimmer. Needs the fluid, if
/// there is one, to be resolved.
double fluid_rotational_diffusion(const Case& settings);

/// Sets each swimmer's rotational_diffusion to what its own noise must add to the fluid's, for the
/// sum to be the given or the default value. Needs the frictions. Throws InputError.
void resolve_swimmers(ResolvedCase& resolved);

}  // namespace seston
