#include "src/engine/lees_edwards.hpp"

#include <cmath>

namespace seston {

LeesEdwards::LeesEdwards(const Model& model, const LeesEdwardsOffset& start)
    : model_(&model),
      start_(Wide{start.whole_boxes} * box_ticks + start.ticks),
      ticks_a_half_step_(
          model.space.ticks({model.shear_velocity.value_or(0) * model.step / 2, 0, 0}).x) {}

LeesEdwards::Wide LeesEdwards::ticks_at(std::int64_t half_steps) const {
  const int unused_bits = model_->space.compact_shift.x;
  return (start_ + Wide{ticks_a_half_step_} * half_steps) >> unused_bits << unused_bits;
}

LeesEdwardsOffset LeesEdwards::at(std::int64_t step) const {
  const Wide ticks = ticks_at(2 * step);
  const Wide whole_boxes = (ticks + box_ticks / 2) >> box_bits;
  return {static_cast<std::int64_t>(whole_boxes),
          static_cast<std::int64_t>(ticks - whole_boxes * box_ticks)};
}

Unwrapping LeesEdwards::unwrapping(std::int64_t step) const {
  return {model_->box, double(ticks_at(2 * step)) / double{box_ticks} * model_->box.x};
}

void LeesEdwards::recentre(std::int64_t step) {
  recentred_at_ = step;
  whole_boxes_ = static_cast<int>(at(step).whole_boxes);
}

ShearStep LeesEdwards::after(std::int64_t step) const {
  if (!model_->shear_velocity) return {};
  const auto rest_at = [&](std::int64_t half_steps) {
    return static_cast<std::int64_t>(ticks_at(half_steps) - Wide{whole_boxes_} * box_ticks);
  };
  const double velocity = *model_->shear_velocity;
  ShearStep shear{
      .is_on = true,
      .velocity = velocity,
      .whole_boxes = whole_boxes_,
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
