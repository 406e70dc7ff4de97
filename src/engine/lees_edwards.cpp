#include "src/engine/lees_edwards.hpp"

#include <cmath>

namespace seston {

Sliding::Sliding(const Model& model, const Slide& start)
    : model_(&model),
      start_(Wide{start.laps} * box_ticks + start.ticks),
      ticks_a_half_step_(
          model.space.ticks({model.shear_velocity.value_or(0) * model.step / 2, 0, 0}).x) {}

Sliding::Wide Sliding::ticks_at(std::int64_t half_steps) const {
  const int unused_bits = model_->space.site_shift.x;
  return (start_ + Wide{ticks_a_half_step_} * half_steps) >> unused_bits << unused_bits;
}

Slide Sliding::at(std::int64_t step) const {
  const Wide ticks = ticks_at(2 * step);
  const Wide laps = (ticks + box_ticks / 2) >> box_bits;
  return {static_cast<std::int64_t>(laps), static_cast<std::int64_t>(ticks - laps * box_ticks)};
}

Unwrapping Sliding::unwrapping(std::int64_t step) const {
  return {model_->box, double(ticks_at(2 * step)) / double{box_ticks} * model_->box.x};
}

void Sliding::recentre(std::int64_t step) {
  recentred_at_ = step;
  laps_ = static_cast<int>(at(step).laps);
}

Shear Sliding::after(std::int64_t step) const {
  if (!model_->shear_velocity) return {};
  const auto rest_at = [&](std::int64_t half_steps) {
    return static_cast<std::int64_t>(ticks_at(half_steps) - Wide{laps_} * box_ticks);
  };
  const double velocity = *model_->shear_velocity;
  Shear shear{
      .is_on = true,
      .velocity = velocity,
      .laps = laps_,
      .start = rest_at(2 * step),
      .middle = rest_at(2 * step + 1),
      .end = rest_at(2 * step + 2),
      .since_rebuild = std::abs(velocity) * model_->step * double(step + 1 - recentred_at_)};
  if (!model_->fluid) return shear;

  // A shift by whole cells conserves everything, and does not cool the fluid as interpolating
  // would. It is the nearest one, so it changes seldom and what crosses the plane and comes back is
  // not displaced.
  const int substeps = model_->fluid->substeps;
  const Wide midway = rest_at((2 * (step / substeps) + 1) * substeps);
  shear.cells = static_cast<int>((midway * model_->fluid->cells.x + box_ticks / 2) >> box_bits);
  return shear;
}

}  // namespace seston
