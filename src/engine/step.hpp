// What the kernels of one step need to know about time.
#pragma once

#include <cstdint>

#include "kernels/core/device_flags.hpp"
#include "kernels/core/lees_edwards.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {

/// The boundary is what other ranks need, or what needs their data. The interior is the rest.
enum class Part { interior, boundary };

struct Step {
  DeviceFlags flags;
  std::uint64_t noise_step;  ///< Keys the random numbers.
  double time;               ///< The time at which the forces are evaluated.
  double kick;               ///< The length of the kick, as a time.
  double thrust_kick = 0;    ///< The time for which the fluid has been pushed before the swimmers.
  ShearStep shear;
  WallTable walls;
  bool has_friction = true;
  bool sums_forces = false;    ///< Whether the loads on walls and rigid bodies are summed.
  bool sums_friction = false;  ///< Whether the particles' impulse on the fluid is summed.
  bool is_trial = false;       ///< The fluid's step is discarded, so it raises no fault.
  bool is_noiseless = false;   ///< The fluid's step has no thermal noise.
};

}  // namespace seston
