// The angle theta between the two bonds of three particles. A straight chain has theta = pi.
#pragma once

#include "kernels/forces/group_forces.hpp"

namespace seston {

struct Angle {
  static constexpr BondedKind kind = angle_kind;

  SESTON_HD static GroupInteraction<3> evaluate(const AngularParams& params,
                                                const std::array<Double3, 3>& r) {
    const double lengths = sqrt(squared(r[0]) * squared(r[2]));
    if (lengths == 0) return {};  // particles at the same position have no angle
    const double cosine = dot(r[0], r[2]) / lengths;
    const double sine = sqrt(squared(cross(r[0], r[2]))) / lengths;
    const auto [slope, energy] = dispatch(params, [&](const auto& of) { return of(sine, cosine); });
    const Double3 first = (r[0] * (cosine / squared(r[0])) - r[2] / lengths) * slope;
    const Double3 last = (r[2] * (cosine / squared(r[2])) - r[0] / lengths) * slope;
    return {.forces = {first, -(first + last), last}, .energy = energy};
  }
};

}  // namespace seston
