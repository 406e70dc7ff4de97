// Refuses a fluid that would be unstable or inaccurate.
#pragma once

#include "seston/case.hpp"

namespace seston {

/// Needs the fluid to be resolved. Throws InputError.
void check_fluid_stability(const Case& settings);

}  // namespace seston
