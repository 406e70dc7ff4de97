// What the force terms share.
#pragma once

#include "kernels/particles/motion.hpp"

namespace seston {

struct ForceAndEnergy {
  Double3 force{};
  double energy = 0;
};

}  // namespace seston
