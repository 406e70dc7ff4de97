// The temperature of a flowing fluid, in lattice units.
//
// A node's velocities before and after a step are independent in equilibrium, because the second
// comes from its neighbours. Their difference therefore measures kT, and a flow drops out of it.
#pragma once

#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/moments.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {

template <class Real>
struct NodeTemperature {
  const Conserved<Real>* nodes;
  const Conserved<Real>* next;  ///< One step later.
  Lattice lattice;
  const std::uint32_t* link_masks;
  std::array<Outlet, 6> outlets;  ///< For each face of the box.

  /// Of a fluid node.
  SESTON_HD double at(const Int3& local) const {
    const Index place = lattice.index(local);
    const auto velocity = [](const Conserved<Real>& node) {
      return node.momentum.template as<double>() / (1 + double{node.excess});
    };
    const double change = squared(velocity(next[place]) - velocity(nodes[place]));
    const std::uint32_t word = link_masks != nullptr ? link_masks[place] : 0;
    const bool is_plain =
        word == 0 && lattice.cells.x > 1 && lattice.cells.y > 1 && lattice.cells.z > 1;
    const double variance = is_plain ? 6 : variance_beside_walls(local, word);
    return variance > 0 ? (1 + double{nodes[place].excess}) * change / variance : 0;
  }

  static constexpr std::size_t term_count = 1;
  SESTON_HD std::array<double, term_count> operator()(Index n) const {
    const Int3 local = Region{{}, lattice.block.size}.node(n);
    return {is_solid(link_masks, lattice.index(local)) ? 0 : at(local)};
  }

 private:
  /// The variance of the difference, over kT. A population that returns to its own node correlates
  /// the two.
  SESTON_HD_RARE double variance_beside_walls(const Int3& local, std::uint32_t word) const {
    int thirty_sixths = 36;
    for (int v = 0; v < link_count; ++v) {
      const Int3 c = direction_of(v);
      const bool wraps_onto_itself = c * (lattice.cells - Int3{1, 1, 1}) == Int3{};
      // The weight times c^2 is 1/18 for every link.
      thirty_sixths -=
          2 * ((word >> v & 1) != 0 ? returned_sign(local, word, c) : int{wraps_onto_itself});
    }
    return thirty_sixths / 6.0;
  }

  /// The sign with which the momentum that leaves along a blocked link comes back.
  SESTON_HD int returned_sign(const Int3& local, std::uint32_t word, const Int3& c) const {
    for (int a = 0; a < 3; ++a) {
      const int beyond = lattice.block.first[a] + local[a] + c[a];
      if (beyond >= 0 && beyond < lattice.cells[a]) continue;
      const Outlet& outlet = outlets[2 * a + (c[a] > 0 ? 1 : 0)];
      if (outlet.axis < 0 || outlet.is_blocked_sideways(word, c)) continue;
      return outlet.mirrors(word, c) ? 0 : 1;
    }
    return -1;
  }
};

}  // namespace seston
