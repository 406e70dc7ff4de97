// Harmonic traps, which may move, and forces that oscillate.
#pragma once

#include "kernels/core/elementary.hpp"
#include "kernels/core/space.hpp"
#include "kernels/potentials/interaction.hpp"

namespace seston {

struct DriveRule {
  Double3 stiffness;
  Double3 centre;  ///< At time 0, from the box's origin.
  Double3 velocity;
  Double3 amplitude;
  double frequency;
};

struct Drives {
  const DriveRule* rules;  ///< For each type.
  PeriodicBox box;
  double time;

  SESTON_HD Push trap(const Ticks& position, Index type) const {
    const DriveRule& rule = rules[type];
    const Double3 away = box.nearest(box.point(position) - rule.centre - rule.velocity * time);
    return {-rule.stiffness * away, dot(rule.stiffness * away, away) / 2};
  }

  SESTON_HD Push on(const Ticks& position, Index type) const {
    Push push = trap(position, type);
    push.force += rules[type].amplitude * cosine_of_turns(rules[type].frequency * time);
    return push;
  }
};

}  // namespace seston
