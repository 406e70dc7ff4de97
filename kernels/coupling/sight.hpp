// Finds the nodes of a particle's stencil that no wall hides from it.
//
// The weight of the hidden ones goes to the nearest wall, which is infinitely heavy. That conserves
// momentum, keeps the temperature, and lets nothing reach through a wall however thin.
#pragma once

#include "kernels/coupling/stencil.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/geometry/wall_rule.hpp"
#include "kernels/geometry/wall_view.hpp"
#include "kernels/geometry/wall_word.hpp"
#include "kernels/particles/arrays.hpp"

namespace seston {

struct LookAround {
  ParticleArrays particles;
  WallView view;
  WallTable walls;
  const std::uint32_t* wall_words;
  Lattice lattice;
  LatticeMap map;
  int width;

  /// No node of a stencil is further from its particle: half of the cube's diagonal.
  SESTON_HD static float reach(int stencil) { return 0.87F * float(stencil); }

  SESTON_HD void operator()(Index i) const {
    const Ticks position = particles.position[i];
    particles.sight.set(i, view.is_near(position) ? look(position) : Sight{});
  }

  /// The sight from `there`, which is `offset` away from a particle. From behind a wall there is
  /// none.
  SESTON_HD_RARE Sight towards(const Ticks& position, const Float3& offset,
                               const Ticks& there) const {
    if (!view.is_near(position)) return {};
    if (!view.crosses(position, offset)) return look(there);
    return with_wall(0, position, 1.01F * root(squared(offset)));
  }

 private:
  SESTON_HD Sight look(const Ticks& position) const {
    const Int3 at = map.locate(position);
    Int3 first{};
    Float3 inside{};  // the particle, from the first node
    for (int a = 0; a < 3; ++a) {
      const int shifted = map.from_first_node(at[a], width);
      first[a] = (shifted >> map.fraction_bits) - lattice.block.first[a];
      inside[a] = map.fraction(shifted) + 0.5F * float(width - 2);
    }

    std::uint64_t fluid = 0;
    std::array<std::uint64_t, 3> open{};  // the links to the next node along each axis
    std::uint32_t any_wall = 0;
    const Region stencil{{}, {width, width, width}};
    for (Index n = 0; n < stencil.volume(); ++n) {
      const Int3 node = stencil.node(n);
      const std::uint32_t word = wall_words[lattice.place(lattice.fold(first + node))];
      any_wall |= word;
      if (word == solid_word) continue;
      fluid |= Sight::bit(node);
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        if (node[a] + 1 < width && (word >> (x_p + 2 * a) & 1) == 0) open[a] |= Sight::bit(node);
    }
    if (any_wall == 0) return {};

    // The fluid that a node in plain view is linked to.
    Sight sight{seed(position, inside, fluid)};
    for (std::uint64_t before = 0; sight.nodes != before;) {
      before = sight.nodes;
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        sight.nodes |=
            (sight.nodes & open[a]) << (1 << 2 * a) | (sight.nodes >> (1 << 2 * a) & open[a]);
    }
    if (bit_count(sight.nodes) == stencil.volume()) return {};

    return with_wall(sight.nodes, position, reach(width));
  }

  /// The nearest wall within `range` stands in for the hidden nodes.
  SESTON_HD Sight with_wall(std::uint64_t nodes, const Ticks& position, float range) const {
    Sight sight{nodes};
    float nearest = INFINITY;
    view.for_each_wall(position, range, [&](Index wall, const Float3& away) {
      if (squared(away) >= nearest) return;
      nearest = squared(away);
      sight.wall = wall;
    });
    sight.wall_velocity = walls.velocity(sight.wall, walls.box.point(position)).as<float>();
    return sight;
  }

  /// The first of the eight nodes around the particle that it can see, beginning with the nearest.
  SESTON_HD std::uint64_t seed(const Ticks& position, const Float3& inside,
                               std::uint64_t fluid) const {
    for (Index order = 0x76534210, k = 0; k < 8; ++k, order >>= 4) {
      Int3 node{};
      for (int a = 0; a < 3; ++a) {
        const int below = std::min(int(inside[a]), width - 2);
        node[a] = below + ((inside[a] - float(below) >= 0.5F ? 1 : 0) ^ int(order >> a & 1));
      }
      if ((fluid & Sight::bit(node)) != 0 && !view.crosses(position, node.as<float>() - inside))
        return Sight::bit(node);
    }
    return 0;
  }

  SESTON_HD static int bit_count(std::uint64_t bits) {
    int count = 0;
    for (; bits != 0; bits &= bits - 1) ++count;
    return count;
  }
};

}  // namespace seston
