// A rigid body's kick and drifts, and what is read off it between two steps.
#pragma once

#include "kernels/bodies/arrays.hpp"

namespace seston {

/// Writes the kicked bodies to `kicked`, which may be the array that they are in, and drifts them
/// for `time`.
struct KickBodies {
  BodyArrays bodies;
  BodyState* kicked;
  double time;

  SESTON_HD void operator()(Index b) const {
    const Motion& motion = bodies.motion;
    BodyState body = bodies.states[b];
    body.velocity +=
        (bodies.vector(b, BodySums::impulse) + bodies.rules[b].force * motion.kick) / body.mass;
    body.angular_momentum += bodies.vector(b, BodySums::moment) * bodies.longest_arm +
                             bodies.rules[b].torque * motion.kick;
    if (time > 0) drift(body, time, motion.forces.space, motion.shear, motion.shear.middle);
    kicked[b] = body;
    bodies.poses[b] = Pose::of(body);
    bodies.sums[b] = {};
  }
};

/// The second half drift. With a `time` of zero it only finds the poses.
struct DriftBodies {
  BodyArrays bodies;
  double time;

  SESTON_HD void operator()(Index b) const {
    const Motion& motion = bodies.motion;
    if (time > 0)
      drift(bodies.states[b], time, motion.forces.space, motion.shear, motion.shear.end);
    bodies.poses[b] = Pose::of(bodies.states[b]);
  }
};

/// Puts beads where their bodies are: in the middle of the step, or at its end.
struct PlaceBeads {
  BodyArrays bodies;
  bool is_step_end;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = bodies.particles();
    if (!particles.is_rigid(i)) return;
    const Motion& motion = bodies.motion;
    const Bead bead = bodies.bead(i);
    const std::int64_t slide = is_step_end ? motion.shear.end : motion.shear.middle;
    MovingParticle particle{particles.position[i], {}, 0, 0};
    const auto speed_squared = float(squared(bead.velocity(motion.shear)));
    if (speed_squared <= motion.speed_limit * motion.speed_limit) {
      const int side = ShearStep::side(particle.position);
      const FixedPosition target = ShearStep::slid(bead.position, -slide);
      particle.position.y += nearest_image(target - particle.position).y;
      motion.cross_plane(i, particle, side, slide);
      particle.position += nearest_image(target - particle.position);
    } else {
      motion.forces.flags.raise(FaultKind::particle_too_fast, speed_squared,
                                particles.identity[i].id);
    }
    particles.position.set(i, particle.position);
    if (is_step_end)
      motion.publish(i, ShearStep::slid(particle.position, slide),
                     particles.compact_positions[i].type);
  }
};

/// A bead's stored velocity is zero. This gives exported beads that of their bodies.
struct SetBeadVelocities {
  BodyArrays bodies;
  const Index* places;  ///< Null for the order that they have.
  ParticleState* states;

  SESTON_HD void operator()(Index k) const {
    const Index i = places != nullptr ? places[k] : k;
    if (bodies.particles().is_rigid(i))
      states[k].velocity = bodies.bead(i).velocity(bodies.motion.shear);
  }
};

/// What the forces that keep a body rigid add to the virial, for the impulses just handed in.
struct RigidVirial {
  static constexpr std::size_t term_count = 6;
  BodyArrays bodies;

  SESTON_HD Symmetric operator()(Index i) const {
    if (!bodies.particles().is_rigid(i)) return {};
    const Bead bead = bodies.bead(i);
    return outer(-bead.arm, bead.received(bodies.shares[i]).as<double>());
  }
};

/// With the half kick of the bodies' own forces that is still to come.
struct BodyMomentum {
  static constexpr std::size_t term_count = 3;
  BodyArrays bodies;

  SESTON_HD std::array<double, term_count> operator()(Index b) const {
    const BodyState& body = bodies.states[b];
    const Double3 momentum = body.velocity * body.mass + bodies.rules[b].force * bodies.motion.kick;
    return {momentum.x, momentum.y, momentum.z};
  }
};

}  // namespace seston
