// What the kernels of one step need to know about time.
#pragma once

#include <cstdint>

#include "kernels/alarm.hpp"
#include "kernels/geometry/wall_rule.hpp"

namespace seston {

/// The boundary is what other ranks need, or what needs their data. The interior is the rest.
enum class Part { interior, boundary };

struct Step {
  Alarm alarm;
  std::uint64_t noise_step;  ///< Keys the random numbers.
  double kick;               ///< The part of the force that the particles get.
  WallTable walls{};
};

}  // namespace seston
