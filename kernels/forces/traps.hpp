// Harmonic traps, which may move, and forces that oscillate.
#pragma once

#include "kernels/forces/force_term.hpp"

namespace seston {

struct TrapParams {
  Double3 stiffness;
  Double3 centre;  ///< At time 0, from the box's origin.
  Double3 velocity;
  Double3 amplitude;
  double frequency;
};

struct Traps {
  const TrapParams* rules;  ///< For each type.
  PeriodicBox box;
  double time;

  SESTON_HD ForceAndEnergy trap(const FixedPosition& position, Index type) const {
    const TrapParams& rule = rules[type];
    const Double3 away = box.nearest(box.point(position) - rule.centre - rule.velocity * time);
    return {-rule.stiffness * away, dot(rule.stiffness * away, away) / 2};
  }

  SESTON_HD ForceAndEnergy on(const FixedPosition& position, Index type) const {
    ForceAndEnergy push = trap(position, type);
    push.force += rules[type].amplitude * cosine_of_turns(rules[type].frequency * time);
    return push;
  }
};

}  // namespace seston
