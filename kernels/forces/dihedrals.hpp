// The dihedral angle phi of four particles, with IUPAC's sign. It is 0 for cis and pi for trans.
// Its gradient is that of Blondel and Karplus, J. Comput. Chem. 17, 1132 (1996).
#pragma once

#include "kernels/forces/group_forces.hpp"

namespace seston {

struct Dihedral {
  static constexpr BondedKind kind = dihedral_kind;

  SESTON_HD static GroupInteraction<4> evaluate(const AngularParams& params,
                                                const std::array<Double3, 4>& r) {
    const Double3 b1 = -r[0];  // the three bonds
    const Double3 b2 = r[2];
    const Double3 b3 = r[3] - r[2];
    const Double3 m = cross(b1, b2);  // the normals of the two planes
    const Double3 n = cross(b2, b3);
    const double normals = sqrt(squared(m) * squared(n));
    if (normals == 0) return {};  // three particles on a line span no plane
    const double axis = sqrt(squared(b2));
    const double sine = axis * dot(b1, n) / normals;
    const double cosine = dot(m, n) / normals;
    const auto [slope, energy] = dispatch(params, [&](const auto& of) { return of(sine, cosine); });
    const Double3 first = m * (slope * axis / squared(m));
    const Double3 last = n * (-slope * axis / squared(n));
    const Double3 shift = (last * dot(b3, b2) - first * dot(b1, b2)) / squared(b2);
    return {.forces = {first, shift - first, -shift - last, last}, .energy = energy};
  }
};

}  // namespace seston
