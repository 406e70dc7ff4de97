// The potential between a particle and a wall.
//
// A particle at a distance d from a wall has the energy that it would have beside its own kind at
// d + wall distance, under WCA with sigma = 2 wall distance.
#pragma once

#include "kernels/potentials/lennard_jones.hpp"

namespace seston {

struct RepulsionParams {
  LennardJones potential;
  float distance;

  SESTON_HD float cutoff() const { return 1.2449241F * distance; }  // 2^(7/6) - 1

  /// No particle may come closer, nor move further than this in a step. So none can cross a wall.
  SESTON_HD float closest() const { return distance / 2; }
};

}  // namespace seston
