// Rigid bodies as kernels see them.
//
// Every rank holds all bodies, and does the same arithmetic on them. The beads' impulses are summed
// as integers, over each body and over the ranks.
#pragma once

#include "kernels/bodies/body.hpp"
#include "kernels/core/buckets.hpp"
#include "kernels/core/symmetric.hpp"
#include "kernels/particles/motion.hpp"

namespace seston {

/// A bead gets `impulse`, less `damping` times half the change in its velocity.
struct alignas(16) BeadImpulse {
  Float3 impulse;
  float damping;
};

/// The sums over a body's beads. Lever arms are divided by the longest, so that all terms have a
/// similar size.
struct BodySums {
  enum Term {
    impulse = 0,
    moment = 3,
    damping = 6,
    first_moment = 7,
    second_moment = 10,
    count = 16
  };
  std::array<std::uint64_t, count> terms;
};

struct Bead {
  const Pose& pose;
  Double3 arm;
  FixedPosition position;  ///< In the periodic image of its body's centre.

  /// The velocity in the frame of the box that the bead is in.
  SESTON_HD Double3 velocity(const ShearStep& shear) const {
    return pose.velocity + cross(pose.spin, arm) -
           Double3{ShearStep::side(position) * shear.velocity, 0, 0};
  }

  SESTON_HD Float3 received(const BeadImpulse& share) const {
    const Double3 change = pose.velocity_change + cross(pose.spin_change, arm);
    return fma(change.as<float>(), -0.5F * share.damping, share.impulse);
  }
};

struct BodyArrays {
  Motion motion;
  const BodyParams* rules;
  BodyState* states;
  Pose* poses;
  BodySums* sums;
  BeadImpulse* shares;  ///< For each particle.
  double longest_arm;
  float scale;  ///< Converts the sums to fixed point.

  SESTON_HD const ParticleArrays& particles() const { return motion.forces.particles; }
  SESTON_HD const BodyParams& params_of(Index i) const { return rules[particles().body_of(i) - 1]; }

  SESTON_HD Bead bead(Index i) const {
    const Pose& pose = poses[particles().body_of(i) - 1];
    const Double3 arm =
        rotate(pose.orientation, particles().column<DirectorColumn>()[i].as<double>());
    return {pose, arm, pose.position + motion.forces.space.ticks(arm)};
  }

  SESTON_HD double sum(Index body, int term) const {
    return double(static_cast<std::int64_t>(sums[body].terms[term])) / scale;
  }
  SESTON_HD Double3 vector(Index body, int first) const {
    return {sum(body, first), sum(body, first + 1), sum(body, first + 2)};
  }
};

/// Free particles come first, in bucket 0.
struct BodyKeys {
  static constexpr bool are_shared = true;
  const std::int32_t* body_of;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    visit(body_of[i]);
  }
};

/// Each thread sums a range of beads, which are sorted by body. Kicks have no damping, so they need
/// fewer terms.
template <int TermCount>
struct SumBeadImpulses {
  static constexpr Index run = 16;
  BodyArrays bodies;
  BucketsView beads;
  Index particle_count;

  SESTON_HD void operator()(Index item) const {
    const std::int32_t* const body_of = bodies.particles().column<BodyColumn>();
    const Index first = beads.first[1] + item * run;
    const Index end = std::min(first + run, particle_count);
    std::array<std::int64_t, TermCount> sums{};
    for (Index k = first; k < end; ++k) {
      const Index i = beads.items[k];
      const BeadImpulse share = bodies.shares[i];
      if (share.damping != 0 || share.impulse != Float3{}) add(sums, i, share);
      const Index body = body_of[i] - 1;
      if (k + 1 < end && body_of[beads.items[k + 1]] == body_of[i]) continue;
      SESTON_UNROLL
      for (int n = 0; n < TermCount; ++n) {
        if (sums[n] != 0)
          fetch_add(&bodies.sums[body].terms[n], static_cast<std::uint64_t>(sums[n]));
        sums[n] = 0;
      }
    }
  }

 private:
  SESTON_HD void add(std::array<std::int64_t, TermCount>& sums, Index i,
                     const BeadImpulse& share) const {
    const Float3 p = share.impulse * bodies.scale;
    if (!(squared(p) < 0x1p120F)) {
      return bodies.motion.forces.flags.raise(FaultKind::impulse_overflow, squared(share.impulse),
                                              bodies.particles().identity[i].id);
    }
    const Float3 r = (bodies.bead(i).arm * (1 / bodies.longest_arm)).template as<float>();
    const Float3 moment = cross(r, p);
    const float damping = share.damping * bodies.scale;
    const Float3 d = r * damping;
    const std::array<float, BodySums::count> terms{
        p.x, p.y, p.z,       moment.x,  moment.y,  moment.z,  damping,   d.x,
        d.y, d.z, d.x * r.x, d.y * r.y, d.z * r.z, d.x * r.y, d.y * r.z, d.z * r.x};
    SESTON_UNROLL
    for (int n = 0; n < TermCount; ++n) sums[n] += static_cast<std::int64_t>(terms[n]);
  }
};

}  // namespace seston
