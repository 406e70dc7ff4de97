// Finds the nodes of a particle's stencil that no wall hides from it.
//
// The weight of the hidden ones goes to the nearest wall, which is infinitely heavy. That conserves
// momentum, keeps the temperature, and lets nothing reach through a wall however thin.
#pragma once

#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/stencil.hpp"
#include "kernels/particles/arrays.hpp"
#include "kernels/walls/wall_table.hpp"
#include "kernels/walls/wall_view.hpp"

namespace seston {

struct FindStencilMask {
  ParticleArrays particles;
  WallView view;
  WallTable walls;
  const std::uint32_t* link_masks;
  Lattice lattice;
  LatticeMap map;
  int width;

  /// A bound on the distance from a particle to the nodes of its stencil: half the cube's diagonal.
  SESTON_HD static float reach(int stencil) { return 0.87F * float(stencil); }

  SESTON_HD void operator()(Index i) const {
    const FixedPosition position = particles.position[i];
    particles.mask.set(i, view.is_near(position) ? compute_mask(position) : StencilMask{});
  }

  /// The mask at `there`, which is `offset` away from a particle. It is empty if a wall lies
  /// between.
  SESTON_HD_RARE StencilMask towards(const FixedPosition& position, const Float3& offset,
                                     const FixedPosition& there) const {
    if (!view.is_near(position)) return {};
    if (!view.crosses(position, offset)) return compute_mask(there);
    return with_wall(0, position, 1.01F * sqrt(squared(offset)));
  }

 private:
  SESTON_HD StencilMask compute_mask(const FixedPosition& position) const {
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
      const std::uint32_t word = link_masks[lattice.index(lattice.fold(first + node))];
      any_wall |= word;
      if (word == solid_mask) continue;
      fluid |= StencilMask::bit(node);
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        if (node[a] + 1 < width && (word >> (x_p + 2 * a) & 1) == 0)
          open[a] |= StencilMask::bit(node);
    }
    if (any_wall == 0) return {};

    // Flood fill along open links, from a node that no wall hides.
    StencilMask mask{seed(position, inside, fluid)};
    for (std::uint64_t before = 0; mask.nodes != before;) {
      before = mask.nodes;
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        mask.nodes |=
            (mask.nodes & open[a]) << (1 << 2 * a) | (mask.nodes >> (1 << 2 * a) & open[a]);
    }
    if (bit_count(mask.nodes) == stencil.volume()) return {};

    return with_wall(mask.nodes, position, reach(width));
  }

  /// The nearest wall within `range` stands in for the hidden nodes.
  SESTON_HD StencilMask with_wall(std::uint64_t nodes, const FixedPosition& position,
                                  float range) const {
    StencilMask mask{nodes};
    float nearest = INFINITY;
    view.for_each_wall(position, range, [&](Index wall, const Float3& away) {
      if (squared(away) >= nearest) return;
      nearest = squared(away);
      mask.wall = wall;
    });
    const WallMotion& motion = walls.rules[mask.wall].motion;
    mask.wall_velocity = motion.velocity_at(walls.box.point(position), walls.box).as<float>();
    return mask;
  }

  /// The first of the eight nodes around the particle that it can see, beginning with the nearest.
  SESTON_HD std::uint64_t seed(const FixedPosition& position, const Float3& inside,
                               std::uint64_t fluid) const {
    for (Index order = 0x76534210, k = 0; k < 8; ++k, order >>= 4) {
      Int3 node{};
      for (int a = 0; a < 3; ++a) {
        const int below = std::min(int(inside[a]), width - 2);
        node[a] = below + ((inside[a] - float(below) >= 0.5F ? 1 : 0) ^ int(order >> a & 1));
      }
      if ((fluid & StencilMask::bit(node)) != 0 &&
          !view.crosses(position, node.as<float>() - inside))
        return StencilMask::bit(node);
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
