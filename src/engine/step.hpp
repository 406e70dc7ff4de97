// What the kernels of one step need to know about time.
#pragma once

#include <cstdint>

#include "kernels/alarm.hpp"

namespace seston {

struct Step {
  Alarm alarm;
  std::uint64_t noise_step;  ///< Keys the random numbers.
  double kick;               ///< The part of the force that the particles get.
};

}  // namespace seston
