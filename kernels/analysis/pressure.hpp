// The terms of the pressure tensor times the volume, in the order xx, yy, zz, xy, yz, zx.
#pragma once

#include "kernels/core/exact_sum.hpp"
#include "kernels/core/symmetric.hpp"
#include "kernels/fluid/update.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

SESTON_HD Symmetric outer_square(const Double3& v, double factor) { return outer(v, v * factor); }

/// The virial of pairs and bonds: each particle adds half of r f for each partner.
struct ContactVirial {
  static constexpr std::size_t term_count = 6;

  Motion motion;

  SESTON_HD std::array<ExactSum, term_count> operator()(Index i) const {
    std::array<ExactSum, term_count> sums{};
    const double half_unit = 0.5 / double{motion.forces.field.scale};
    motion.forces.for_each_contact(i, [&](const auto&, const Contact& contact, float scaled) {
      add_each(sums, outer_square(contact.separation.as<double>(), scaled * half_unit));
    });
    return sums;
  }
};

/// Density u u about the mean flow, and the traceless viscous stress. That is the mean of the
/// stresses before and after the coming collision, with its noise.
template <class Format>
struct FluidPressure {
  static constexpr std::size_t term_count = 6;
  FluidUpdate<Format, true, true> update{};
  const Double3* layer_flows{};  ///< Null if the mean flow is not known, which leaves u u out.
  int layer_axis{};

  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const Lattice& lattice = update.lattice;
    const Int3 at = Region{{}, lattice.block.size}.node(n);
    const Index place = lattice.index(at);
    if (is_solid(update.link_masks, place)) return {};
    const auto node = NodeArrays<Format>::unpack(update.source.fetch(place));
    const double density = 1 + double{node.conserved.excess};
    Symmetric flux{};
    if (layer_flows != nullptr) {
      const Double3 flow = layer_flows[lattice.global(layer_axis, at[layer_axis])];
      const Double3 momentum = (node.conserved.momentum + update.force / 2).template as<double>();
      flux = outer_square(momentum - flow * density, 1 / density);
    }

    const NodeNoise<typename Format::Real> noise{update.random(lattice.number(at)),
                                                 sqrt(1 + node.conserved.excess)};
    const auto stress = [&](int mode) {
      const auto before = node.stress[mode];
      const auto after =
          noise.add(update.collision.kept(mode) * before, mode, update.collision.noise(mode));
      return (double{before} / Format::scale + after) / 2;
    };
    const double along_x = stress(xx_yy_zz) / 3;
    const double y_over_z = stress(yy_zz);
    flux[0] += along_x;
    flux[1] += (y_over_z - along_x) / 2;
    flux[2] -= (y_over_z + along_x) / 2;
    SESTON_UNROLL
    for (int mode = xy; mode <= zx; ++mode) flux[mode] += stress(mode);
    return flux;
  }
};

}  // namespace seston
