// What walls do to the fluid beyond bouncing it back, and what it does to them. Lattice units.
//
// The fluid's kernel treats every wall as one at rest. These kernels visit only the nodes beside
// walls, after that step and while the state before it is still there.
#pragma once

#include "kernels/fluid/update.hpp"
#include "kernels/geometry/wall_rule.hpp"

namespace seston {

template <class Format>
struct WallLinks {
  using Real = typename Format::Real;

  /// Stands for any kind of update: what is switched off has zero amplitudes or eigenvalues.
  FluidUpdate<Format, true, true> update;
  WallTable walls;
  const WallPatch* patches;  ///< Their nodes count through the block.
  Index patch_count;

  SESTON_HD Int3 node_of(const WallPatch& patch) const {
    return Region{{}, update.lattice.block.size}.node(patch.node);
  }

  SESTON_HD Double3 position_of(const WallPatch& patch) const {
    return (node_of(patch) + update.lattice.block.first).template as<double>() +
           Double3{0.5, 0.5, 0.5};
  }

  /// Calls visit(velocity, sent, extra) for each link of a patch. The population `sent` went
  /// towards the wall, and `sent + extra` comes back.
  template <class Visit>
  SESTON_HD void for_each_link(const WallPatch& patch, const Visit& visit) const {
    const Int3 at = node_of(patch);
    const std::uint64_t number = update.lattice.number(at);
    const auto words = update.source.fetch(update.lattice.place(at), update.source.has_kinetic());
    const Populations<Real> sent =
        update.template emit<true>(words, Index(number), update.random(number));
    const WallRule& wall = walls.rules[patch.wall];
    const Double3 wall_velocity = walls.velocity(patch.wall, position_of(patch));

    SESTON_UNROLL
    for (int v = 0; v < link_count; ++v) {
      if ((patch.links >> v & 1) == 0) continue;

      const double extra =
          wall.outlet_axis >= 0
              ? 2 * (weight_of(v) * held_at_outlet(wall, at, direction_of(v)) - sent[v])
              : from_moving_wall(v, wall_velocity);
      visit(v, double{sent[v]}, extra);
    }
  }

 private:
  /// Anti-bounce-back: what leaves and what returns have the mean that the outlet's density gives,
  /// with the node's velocity and the shear stress where the link crosses (Ginzburg et al., as in
  /// collision.hpp).
  SESTON_HD_RARE double held_at_outlet(const WallRule& wall, const Int3& at,
                                       const Int3& link) const {
    const auto read = [&](const Int3& where) {
      return update.source.unpack(
          update.source.fetch(update.lattice.place(update.lattice.fold(where))));
    };
    Int3 along_face = link;
    along_face[wall.outlet_axis] = 0;
    const Moments<Real> node = read(at);
    const Double3 c = link.as<double>();
    const Double3 j = node.conserved.momentum.template as<double>();
    const double flow =
        (4.5 * dot(c, j) * dot(c, j) - 1.5 * dot(j, j)) / (1 + double{node.conserved.excess});
    // A thermal fluid's stress is read further in, or the node's own noise would return to heat it.
    const Int3 inwards = along_face - link;
    const int deepest = std::min(+outlet_depth, update.lattice.cells[wall.outlet_axis]) - 1;
    const int layers = update.collision.stress_noise[xy] > 0 ? deepest : 0;
    double shear = 0;
    for (int layer = std::min(layers, 1); wall.passes_shear && layer <= layers; ++layer) {
      for (const Int3& where : {at, at + along_face}) {
        const Moments<Real> there = read(where + inwards * layer);
        for (int a = 0; a < 3; ++a)
          shear += c[a] * c[(a + 1) % 3] * there.stress[xy + a] / (2 * std::max(layers, 1));
      }
    }
    return wall.outlet_excess + flow +
           4.5 * (1 / double{Format::scale} + update.collision.shear_kept) * shear;
  }
};

/// Adds what moving walls, inlets and outlets send back. The patches are in order of their node.
template <class Format>
struct DriveAtWalls {
  using Real = typename Format::Real;
  WallLinks<Format> links;

  SESTON_HD void operator()(Index first) const {
    const WallPatch& patch = links.patches[first];
    if (first > 0 && links.patches[first - 1].node == patch.node) return;
    Populations<double> extra{};
    for (Index k = first; k < links.patch_count && links.patches[k].node == patch.node; ++k) {
      // A sliding face would add or take mass only at its edges.
      const WallRule& wall = links.walls.rules[links.patches[k].wall];
      extra[at_rest] -= wall.surplus;
      links.for_each_link(links.patches[k], [&](int v, double, double amount) {
        extra[opposite(v)] = amount;
        extra[at_rest] -= wall.is_closed_face ? amount : 0;
      });
    }

    const NodeArrays<Format>& target = links.update.target;
    const Index place = links.update.lattice.place(links.node_of(patch));
    Moments<Real> node = target.unpack(target.fetch(place, target.has_kinetic()));
    const auto from = [&](int v) { return extra[v]; };
    const Moments<double> added = complete(arrive(from), from);

    // Stress is kept without the flow's own flux, which does not add up as the other moments do.
    const Conserved<double> before{node.conserved.excess,
                                   node.conserved.momentum.template as<double>()};
    const Conserved<double> after{before.excess + added.conserved.excess,
                                  before.momentum + added.conserved.momentum};
    const auto less_before = stress_modes(before, {});
    const auto less_added = stress_modes(added.conserved, {});
    const auto less_after = stress_modes(after, {});
    node.conserved = {Real(after.excess), after.momentum.as<Real>()};
    SESTON_UNROLL
    for (int k = 0; k < stress_mode_count; ++k) {
      node.stress[k] = Real(node.stress[k] / Format::scale + added.stress[k] +
                            (less_after[k] - less_before[k] - less_added[k]));
    }
    SESTON_UNROLL
    for (int k = 0; k < kinetic_mode_count; ++k)
      node.kinetic[k] = Real(node.kinetic[k] / Format::scale + added.kinetic[k]);
    target.store(place, node, target.has_kinetic());
  }
};

/// Sums the momentum that the links gave to the walls, less the pressure of the fluid at rest. The
/// patches are in order of their wall, and each item takes a run of them.
template <class Format>
struct LoadWalls {
  WallLinks<Format> links;
  Index run;

  SESTON_HD void operator()(Index item) const {
    const Index end = std::min(links.patch_count, (item + 1) * run);
    Load load;
    for (Index k = item * run; k < end; ++k) {
      const WallPatch& patch = links.patches[k];
      Double3 force{};
      links.for_each_link(patch, [&](int v, double sent, double extra) {
        force += direction_of(v).as<double>() * (2 * sent + extra);
      });
      load.add(links.walls.arm(patch.wall, links.position_of(patch)), force);
      if (k + 1 < end && links.patches[k + 1].wall == patch.wall) continue;
      links.walls.bear(patch.wall, load);
      load = {};
    }
  }
};

/// Bounce-back conserves a checkerboard of momentum that flips its sign at every step. The mean of
/// two steps has none.
template <class Real>
struct AverageMomentum {
  Conserved<Real>* nodes;
  const Conserved<Real>* next;
  Lattice lattice;

  SESTON_HD void operator()(Index n) const {
    const Index place = lattice.place(Region{{}, lattice.block.size}.node(n));
    nodes[place].momentum = (nodes[place].momentum + next[place].momentum) * Real(0.5);
  }
};

template <class Format>
struct ClearSolids {
  NodeArrays<Format> nodes;
  const std::uint32_t* wall_words;

  SESTON_HD void operator()(Index place) const {
    if (is_solid(wall_words, place)) nodes.store(place, {}, nodes.has_kinetic());
  }
};

}  // namespace seston
