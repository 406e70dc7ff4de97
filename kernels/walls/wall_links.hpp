// Moving walls, inlets and outlets, and the force of the fluid on the walls. In lattice units.
//
// The fluid's kernel treats every wall as one at rest. These kernels visit only the nodes beside
// walls, after that step and while the state before it is still there.
#pragma once

#include "kernels/fluid/update.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {

template <class Format>
struct WallLinks {
  using Real = typename Format::Real;

  /// The most general update. What is switched off has zero amplitudes or eigenvalues.
  FluidUpdate<Format, true, true> update;
  bool is_stabilized;
  RandomStream inlet_random;
  WallTable walls;
  const WallPatch* patches;  ///< Their `node` is an index into the block, without halo.
  Index patch_count;

  SESTON_HD Int3 node_of(const WallPatch& patch) const {
    return Region{{}, update.lattice.block.size}.node(patch.node);
  }

  SESTON_HD Double3 position_of(const WallPatch& patch) const {
    return (node_of(patch) + update.lattice.block.first).template as<double>() +
           Double3{0.5, 0.5, 0.5};
  }

  /// Calls visit(velocity, sent, extra, thermal) for each link of a patch. The population `sent`
  /// went towards the wall, and `sent + extra + thermal` comes back. The last part carries no mass.
  /// `IsSimple` leaves out the code for inlets, outlets and the stabilized collision.
  template <bool IsSimple = false, class Visit>
  SESTON_HD void for_each_link(const WallPatch& patch, const Visit& visit) const {
    const Int3 at = node_of(patch);
    const Populations<Real> sent = sent_from<IsSimple>(at);
    const WallParams& wall = walls.rules[patch.wall];
    const Double3 wall_velocity = wall.motion.velocity_at(position_of(patch), walls.box);
    const bool is_outlet = !IsSimple && wall.outlet.axis >= 0;
    Populations<double> returned;
    if (is_outlet) from_outlet(wall.outlet, patch, returned);

    SESTON_UNROLL
    for (int v = 0; v < link_count; ++v) {
      if ((patch.links >> v & 1) == 0) continue;

      const double extra = is_outlet ? returned[v] - sent[v] : from_moving_wall(v, wall_velocity);
      const bool needs_noise = !IsSimple && wall.inflow != 0 && update.kT > 0;
      visit(v, double{sent[v]}, extra, needs_noise ? inlet_fluctuation(wall, at, v, sent[v]) : 0);
    }
  }

 private:
  template <bool IsSimple = false>
  SESTON_HD Populations<Real> sent_from(const Int3& at) const {
    const std::uint64_t number = update.lattice.number(at);
    const auto words = update.source.fetch(update.lattice.index(at), update.source.has_kinetic());
    const RandomBits bits = update.random(number);
    return !IsSimple && is_stabilized ? stabilized(words, Index(number), bits)
                                      : update.template emit<true>(words, Index(number), bits);
  }

  SESTON_HD_RARE Populations<Real> stabilized(const typename NodeArrays<Format>::Words& words,
                                              Index number, const RandomBits& bits) const {
    return update.template emit<true, true>(words, number, bits);
  }

  /// A population that an inlet sends back is larger than the one that came, by 6 w u, and so
  /// should its variance be. Inflow adds the difference as noise. Outflow damps the fluctuation.
  SESTON_HD_RARE double inlet_fluctuation(const WallParams& wall, const Int3& at, int v,
                                          double sent) const {
    if (wall.inflow > 0) {
      const RandomBits bits = inlet_random(update.lattice.number(at) * link_count + v);
      return sum_of_bytes(bits[0]) * sqrt(6 * weight_of(v) * wall.inflow * update.kT /
                                          (sound_speed_squared * byte_sum_variance));
    }
    const double excess = update.source.conserved[update.lattice.index(at)].excess;
    const double mean =
        weight_of(v) * (excess + 3 * dot(direction_of(v).as<double>(), wall.motion.velocity));
    return 3 * wall.inflow * (sent - mean);
  }

  SESTON_HD Double3 momentum_at(const Int3& at) const {
    return update.source.conserved[update.lattice.index(at)].momentum.template as<double>();
  }

  /// The populations that come back along a patch's links. Each, and one that leaves through the
  /// same point of the face, add up to 2 w (density + 9/2 (c.u)^2 - 3/2 u^2). That one is the
  /// node's own (anti-bounce-back; Ginzburg et al., as in collision.hpp) or else its neighbour's
  /// mirror image. Either rule only permutes the fluctuations, so it keeps the temperature.
  ///
  /// Of the terms in u, only 3 (c.u)^2 comes from the sender. That alone holds the total pressure,
  /// and does no work on fluctuations. The rest comes from the next node inside, since an inflow
  /// would otherwise feed on itself.
  SESTON_HD_RARE void from_outlet(const Outlet& outlet, const WallPatch& patch,
                                  Populations<double>& returned) const {
    const Int3 at = node_of(patch);
    const Populations<Real> own = sent_from(at);
    returned = {};
    double corrections = 0;
    double weights = 0;
    for (int v = 0; v < link_count; ++v) {
      if ((patch.links >> v & 1) == 0) continue;
      const Int3 link = direction_of(v);
      Int3 sender = at;
      Int3 leaving = link;
      double sent = own[v];
      if (outlet.mirrors(update.link_masks[update.lattice.index(at)], link)) {
        sender = update.lattice.fold(at + outlet.sideways(link));
        leaving = link - outlet.sideways(link) * 2;
        const Populations<Real> neighbours = sent_from(sender);
        for (int k = 0; k < link_count; ++k)
          if (direction_of(k) == leaving) sent = neighbours[k];
      }
      const Double3 inner = momentum_at(update.lattice.fold(at - link + outlet.sideways(link)));
      const double inner_along = dot(link.as<double>(), inner);
      const double own_along = dot(leaving.as<double>(), momentum_at(sender));
      const double own_part = 3 * own_along * own_along;
      const double weight = weight_of(v);
      const double x = sent / weight - outlet.excess;
      returned[v] =
          weight * (outlet.excess - x + own_part +
                    (6 * inner_along * inner_along - 3 * squared(inner)) / (1 + outlet.excess));
      if (!is_stabilized) continue;

      // The stabilized collision needs the sign to be flipped in its own variable, x - x^2 / 6.
      const double thermal_mean = update.kT * (1 / weight - 3 * dot(link, link));
      const double correction = weight * (x * x / (3 + x) - own_part - thermal_mean);
      returned[v] += correction;
      corrections += correction;
      weights += weight;
    }
    if (!is_stabilized) return;

    // The corrections' sum would act as a friction on the flow, so it is taken off again. Beyond
    // the range of thermal fluctuations it stays, since it is what keeps the outlet stable.
    const double range = 13 * update.kT;  // four standard deviations, with five links
    const double shift = std::clamp(corrections, -range, range) / weights;
    for (int v = 0; v < link_count; ++v) returned[v] -= weight_of(v) * shift;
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
      const WallParams& wall = links.walls.rules[links.patches[k].wall];
      extra[at_rest] -= wall.mass_gain;
      links.for_each_link(links.patches[k], [&](int v, double, double amount, double thermal) {
        extra[opposite(v)] = amount + thermal;
        extra[at_rest] -= (wall.is_closed_face ? amount : 0) + thermal;
      });
    }

    const NodeArrays<Format>& target = links.update.target;
    const Index index = links.update.lattice.index(links.node_of(patch));
    Moments<Real> node = target.unpack(target.fetch(index, target.has_kinetic()));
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
    target.store(index, node, target.has_kinetic());
  }
};

/// Sums the momentum that the links gave to the walls, minus the pressure of the fluid at rest. The
/// patches are sorted by wall, and each thread takes `run` of them.
/// `IsSimple` is faster, and serves a periodic box with the plain collision.
template <class Format, bool IsSimple>
struct SumWallForces {
  WallLinks<Format> links;
  Index run;
  std::array<int, 6> face_walls;  ///< The wall of each face of the box, or -1.

  SESTON_HD void operator()(Index item) const {
    const Index end = std::min(links.patch_count, (item + 1) * run);
    ForceSum load;
    for (Index k = item * run; k < end; ++k) {
      const WallPatch& patch = links.patches[k];
      Double3 force{};
      links.template for_each_link<IsSimple>(
          patch, [&](int v, double sent, double extra, double fluctuation) {
            // Thermal motion adds density <u u> = kT to the pressure, along the diagonal links.
            const double thermal = v < x_p ? double{links.update.kT} / 8 : 0;
            force += direction_of(v).as<double>() * (2 * (sent - thermal) + extra + fluctuation);
          });
      if constexpr (!IsSimple) force -= pass_to_faces(patch);
      const WallMotion& motion = links.walls.rules[patch.wall].motion;
      load.add(motion.arm(links.position_of(patch), links.walls.box), force);
      if (k + 1 < end && links.patches[k + 1].wall == patch.wall) continue;
      links.walls.add_force(patch.wall, load);
      load = {};
    }
  }

 private:
  /// A link into an edge belongs to one wall, but the pressure along it acts on the face too.
  /// Returns the part that faces other than the patch's wall take.
  SESTON_HD_RARE Double3 pass_to_faces(const WallPatch& patch) const {
    const Lattice& lattice = links.update.lattice;
    const Int3 at = links.node_of(patch);
    Double3 passed{};
    for (int face = 0; face < 6; ++face) {
      const int wall = face_walls[face];
      const int a = face / 2;
      const bool is_beside = lattice.block.first[a] + at[a] == face % 2 * (lattice.cells[a] - 1);
      if (wall < 0 || Index(wall) == patch.wall || !is_beside) continue;
      const int outwards = 2 * (face % 2) - 1;
      const double excess = links.update.source.conserved[lattice.index(at)].excess;
      Double3 force{};
      for (int v = 0; v < x_p; ++v)
        if ((patch.links >> v & 1) != 0 && direction_of(v)[a] == outwards)
          force[a] += 2 * weight_of(v) * outwards * excess;
      links.walls.add_force(wall, links.position_of(patch), force);
      passed += force;
    }
    return passed;
  }
};

template <class Format>
struct ClearSolids {
  NodeArrays<Format> nodes;
  const std::uint32_t* link_masks;

  SESTON_HD void operator()(Index index) const {
    if (is_solid(link_masks, index)) nodes.store(index, {}, nodes.has_kinetic());
  }
};

}  // namespace seston
