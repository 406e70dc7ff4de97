// What every potential between two particles has in common.
//
// A potential is plain data in the engine's units. Its call operator takes the squared distance,
// in float for forces and in double for energies; the compiler drops the part that is not used.
#pragma once

#include "kernels/core/portable.hpp"

namespace seston {

template <class Real>
struct Interaction {
  Real force_over_r;  ///< Positive when the particles repel.
  Real energy;

  SESTON_HD Interaction operator+(const Interaction& other) const {
    return {force_over_r + other.force_over_r, energy + other.energy};
  }
};

/// The force of any other potential on one particle, and the energy.
struct ForceAndEnergy {
  Double3 force{};
  double energy = 0;
};

}  // namespace seston
