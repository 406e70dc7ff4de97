// Refuses parameters with which the scheme would blow up or give wrong results.
#pragma once

#include "src/setup/model.hpp"

namespace seston {

/// Needs the fluid to be resolved. Throws InputError.
void check_fluid_stability(const Case& settings);

/// Throws InputError.
void check_particle_stability(const ResolvedCase& resolved);

/// The fastest vibration of two particles, in radians a step, and the table that causes it.
struct Vibration {
  double frequency = 0;
  std::string key;
};
Vibration fastest_vibration(const Case& settings, const Model& model);

}  // namespace seston
