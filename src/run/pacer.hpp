// The decisions of a run that depend on the clock. None of them changes a bit of its results.
#pragma once

#include <cstdint>
#include <optional>

namespace seston {

/// Works on times in seconds since the start of the program. Ranks that pass the same times reach
/// the same decisions.
class Pacer {
 public:
  /// The run must be over at `deadline`. `checkpoint_interval` is 0 for never.
  Pacer(double now, std::optional<double> deadline, double checkpoint_interval);

  void stepped(std::int64_t steps, double seconds);
  void wrote_output(double seconds);
  void saved(double now, double seconds);

  /// How many steps take a fraction of a second, after which the ranks look at the clock again.
  std::int64_t steps_at_once() const { return steps_at_once_; }

  bool checkpoint_is_due(double now) const { return now >= next_checkpoint_; }

  /// Whether there is no longer time for more steps, their output and then a checkpoint. It is
  /// false before the first step, so that a job that keeps being requeued makes progress.
  bool must_stop(double now) const;

 private:
  void plan_checkpoint(double now);

  std::optional<double> deadline_;
  double checkpoint_interval_;
  double next_checkpoint_ = 0;
  std::int64_t steps_at_once_ = 1;
  std::optional<double> chunk_seconds_;
  double longest_output_ = 0;
  double longest_save_ = 0;
};

}  // namespace seston
