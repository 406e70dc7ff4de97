// Refuses particles with which the scheme would blow up or give wrong results.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// Throws InputError.
void check_particle_stability(const ResolvedCase& resolved);

/// The fastest vibration of two particles, in radians a step, and the table that causes it.
struct Vibration {
  double frequency = 0;
  std::string key;
};
Vibration fastest_vibration(const ResolvedCase& resolved, const Model& model);

}  // namespace seston
