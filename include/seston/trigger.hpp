// Triggers say at which steps a simulation calls an action.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>

namespace seston {

class Simulation;

/// Returns the first step after `step` at which the action is due, or `never`. It must return the
/// same on every rank.
using Trigger = std::function<std::int64_t(std::int64_t step)>;
using Action = std::function<void(Simulation&)>;

inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

/// Due at the multiples of `period` that are not before `first`. With a period of 0 it never is.
Trigger every(std::int64_t period, std::int64_t first = 0);

}  // namespace seston
