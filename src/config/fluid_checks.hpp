// Refuses a fluid that would be unstable or inaccurate.
#pragma once

#include <string>

#include "src/config/fluid_limits.hpp"

namespace seston {

/// Needs the fluid to be resolved. Throws InputError.
void check_fluid_stability(const Case& settings);

/// The ends of messages that state the error and its remedies. The speed is in lattice units.
std::string heating_advice(const LatticeFluid& fluid, double speed, double dt);
std::string compression_advice(const LatticeFluid& fluid, double compression, double dt);

}  // namespace seston
