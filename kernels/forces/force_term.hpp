// What the force terms share. A force term is any force but those of pairs and bonds, which the
// fused particle kernel computes. It is plain data, listed in ExternalForceTerms, and it has:
//
//   acts_on_shells                whether it acts on the beads of a rigid sphere
//   is_on()                       whether the case has it
//   on(motion, i)                 its force on particle i, and that particle's share of its energy
//   add_virial(motion, i, sums)   adds that particle's share of its virial
#pragma once

#include "kernels/core/exact_sum.hpp"
#include "kernels/core/symmetric.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

struct ForceAndEnergy {
  Double3 force{};
  double energy = 0;
};

using VirialSums = std::array<ExactSum, 6>;

}  // namespace seston
