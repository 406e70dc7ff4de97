// The terms of the pressure tensor times the volume, in the order xx, yy, zz, xy, yz, zx.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/fluid/format.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/geometry/wall_word.hpp"
#include "kernels/particles/motion.hpp"
#include "kernels/symmetric.hpp"

namespace seston {

SESTON_HD Symmetric outer_square(const Double3& v, double factor) { return outer(v, v * factor); }

/// m v v with the velocity just after friction and about the flow, and half of r f for each
/// contact.
struct ParticlePressure {
  static constexpr std::size_t term_count = 6;

  Motion motion;
  Flow flow;

  SESTON_HD std::array<ExactSum, term_count> operator()(Index i) const {
    std::array<ExactSum, term_count> sums{};
    const double half_unit = 0.5 / double{motion.forces.field.scale};
    motion.forces.for_each_contact(i, [&](const auto&, const Contact& contact, float scaled) {
      add_each(sums, outer_square(contact.separation.as<double>(), scaled * half_unit));
    });
    const InFlight particle = motion.load(i);
    const TypeRule& type = motion.types[particle.type];
    if (type.inverse_mass > 0 && !motion.forces.particles.is_rigid(i))
      add_each(sums, outer_square(particle.velocity - flow.at(particle.position), type.mass));
    return sums;
  }
};

/// Density u u, and the traceless viscous stress: the mean of that before and after the collision.
template <class Format>
struct FluidPressure {
  static constexpr std::size_t term_count = 6;

  NodeArrays<Format> nodes;
  Lattice lattice;
  Double3 half_force;
  double shear_eigenvalue;
  const std::uint32_t* wall_words;
  Flow flow;

  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const Int3 at = Region{{}, lattice.block.size}.node(n);
    const Index place = lattice.place(at);
    if (is_solid(wall_words, place)) return {};
    const auto node = NodeArrays<Format>::unpack(nodes.fetch(place));
    const double density = 1 + double{node.conserved.excess};
    Double3 momentum = node.conserved.momentum.template as<double>() + half_force;
    if (flow.layers != nullptr) momentum.x -= density * flow.layers[lattice.global(1, at.y)];
    Symmetric flux = outer_square(momentum, 1 / density);
    const double share = (1 + shear_eigenvalue) / (2 * double{Format::scale});
    const double along_x = share * node.stress[xx_yy_zz] / 3;
    const double y_over_z = share * node.stress[yy_zz];
    flux[0] += along_x;
    flux[1] += (y_over_z - along_x) / 2;
    flux[2] -= (y_over_z + along_x) / 2;
    SESTON_UNROLL
    for (int mode = xy; mode <= zx; ++mode) flux[mode] += share * node.stress[mode];
    return flux;
  }
};

}  // namespace seston
