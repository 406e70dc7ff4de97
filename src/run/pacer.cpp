// Sizing chunks of steps, and reserving time for the last checkpoint.
#include "src/run/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace seston {
namespace {

/// Short enough to answer SIGTERM within the second that Open MPI 4 leaves its ranks.
constexpr double chunk_seconds = 0.1;

/// The seconds reserved for the program to exit, and for a job script to requeue it.
constexpr double longest_exit = 30;

}  // namespace

Pacer::Pacer(double now, std::optional<double> deadline, double checkpoint_interval)
    : deadline_(deadline), checkpoint_interval_(checkpoint_interval) {
  plan_checkpoint(now);
  // One early checkpoint tells how much time the last one needs.
  if (deadline) next_checkpoint_ = std::min(next_checkpoint_, now + (*deadline - now) / 4);
}

void Pacer::plan_checkpoint(double now) {
  next_checkpoint_ = checkpoint_interval_ > 0 ? now + checkpoint_interval_
                                              : std::numeric_limits<double>::infinity();
}

void Pacer::stepped(std::int64_t steps, double seconds) {
  const double step_seconds = seconds / static_cast<double>(steps);
  const double most = std::max(4.0 * static_cast<double>(steps), 1.0 * steps_at_once_);
  steps_at_once_ = std::llround(std::clamp(chunk_seconds / step_seconds, 1.0, most));
  chunk_seconds_ = step_seconds * static_cast<double>(steps_at_once_);
}

void Pacer::wrote_output(double seconds) { longest_output_ = std::max(longest_output_, seconds); }

void Pacer::saved(double now, double seconds) {
  longest_save_ = std::max(longest_save_, seconds);
  plan_checkpoint(now);
}

bool Pacer::must_stop(double now) const {
  if (!deadline_ || !chunk_seconds_) return false;
  const double work = *chunk_seconds_ + longest_output_ + longest_save_;
  return now + 2 * work + std::min(longest_exit, *deadline_ / 10) >= *deadline_;
}

}  // namespace seston
