// The Lees-Edwards offset of a sheared box at any step.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// Without shear the offset is constant.
class LeesEdwards {
 public:
  /// `start` is the offset at step 0.
  LeesEdwards(const Model& model, const LeesEdwardsOffset& start);

  LeesEdwardsOffset at(std::int64_t step) const;
  Unwrapping unwrapping(std::int64_t step) const;

  /// The offsets for the step that follows `step`.
  ShearStep after(std::int64_t step) const;

  /// Call when the lists are rebuilt. Moves whole boxes out of the offset's remainder.
  void recentre(std::int64_t step);

 private:
  using Wide = __int128_t;
  Wide ticks_at(std::int64_t half_steps) const;

  const Model* model_;
  Wide start_;
  std::int64_t ticks_a_half_step_;
  std::int64_t recentred_at_ = 0;
  int whole_boxes_ = 0;
};

}  // namespace seston
