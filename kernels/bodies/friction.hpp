// Friction on a rigid body's beads, in the iterations of kernels/coupling/implicit_coupling.hpp.
//
// Each iteration solves the midpoint rule for the body as a whole, so a light body with many beads
// is stable. The overlap of the stencils on a sphere's shell is known in advance, so one iteration
// is often enough and needs no weight field.
#pragma once

#include "kernels/bodies/arrays.hpp"
#include "kernels/coupling/implicit_coupling.hpp"

namespace seston {

/// A bead's friction. Its inverse mass is zero, because ApplyBodyFriction adds the body's response.
SESTON_HD TypeParams drag_of(const BodyArrays& bodies, Index i) {
  const BodyParams& rule = bodies.params_of(i);
  if (rule.is_shell) return {.friction = rule.friction, .noise = rule.noise};
  const TypeParams& type = bodies.motion.types[bodies.particles().compact_positions[i].type];
  return {.friction = type.friction, .noise = type.noise};
}

/// The first stage of an iteration: each bead's impulse if its body did not respond.
template <class Real>
struct ApplyBeadFriction {
  BodyArrays bodies;
  FrictionIteration<Real> iteration;  ///< Without a fluid, `iteration.fluid.nodes` is null.

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = bodies.particles();
    if (!particles.is_rigid(i)) return;
    const Motion& motion = bodies.motion;
    const TypeParams drag = drag_of(bodies, i);
    const FixedPosition position = particles.position[i];
    const Int3 at = particles.impulse[i].at;
    const StencilMask mask = particles.mask_of(i);
    const Sample sample =
        iteration.fluid.nodes != nullptr
            ? iteration.fluid.sample_in_shear(at, mask, motion.shear, ShearStep::side(position))
            : LangevinMedium::at(position, motion.shear);
    const Float3 half_drag =
        (bodies.bead(i).velocity(motion.shear).template as<float>() - sample.velocity) *
        (0.5F * drag.friction);
    FrictionResidual left{};
    if (iteration.is_first) {
      const float response = iteration.is_last
                                 ? std::max(sample.inverse_mass, bodies.params_of(i).shell_response)
                                 : iteration.weights.response_at(at, mask).all;
      left = {motion.noise(particles.identity[i].id, drag.noise) - half_drag,
              reciprocal(midpoint_factor(drag, response))};
      if (!iteration.is_last) iteration.residuals[i] = left;
    } else {
      left = iteration.residuals[i];
    }
    bodies.shares[i] = {(left.impulse - half_drag) * (iteration.relaxation * left.inverse_factor),
                        drag.friction * left.inverse_factor};
  }
};

/// Solves for the changes v and w in a body's velocity and spin, where each bead's is v + w x arm.
struct ApplyBodyFriction {
  BodyArrays bodies;

  SESTON_HD void operator()(Index b) const {
    BodyState body = bodies.states[b];
    const double arm = bodies.longest_arm;

    // Half of each bead's damping acts as a further mass, whose first moment is c.
    const double mass = body.mass + bodies.sum(b, BodySums::damping) / 2;
    const Double3 c = bodies.vector(b, BodySums::first_moment) * (arm / 2);
    Symmetric second = outer(c, c / -mass);
    SESTON_UNROLL
    for (int k = 0; k < 6; ++k)
      second[k] += bodies.sum(b, BodySums::second_moment + k) * (arm * arm / 2);
    Symmetric inertia = inertia_of(second);
    const Double3 x = momentum_of_spin(body, {1, 0, 0});
    const Double3 y = momentum_of_spin(body, {0, 1, 0});
    const Double3 z = momentum_of_spin(body, {0, 0, 1});
    add_to(inertia, {x.x, y.y, z.z, x.y, y.z, z.x});

    const Double3 impulse = bodies.vector(b, BodySums::impulse);
    const Double3 w =
        solve(inertia, bodies.vector(b, BodySums::moment) * arm - cross(c, impulse) / mass);
    const Double3 v = (impulse - cross(w, c)) / mass;
    body.velocity += v;
    body.angular_momentum += momentum_of_spin(body, w);
    bodies.states[b] = body;
    bodies.poses[b] = {.position = body.position,
                       .velocity = body.velocity,
                       .spin = spin_of(body),
                       .orientation = body.orientation,
                       .velocity_change = v,
                       .spin_change = w};
    bodies.sums[b] = {};
  }
};

/// The last stage of an iteration: records each bead's impulse for spreading.
template <class Real>
struct RecordBeadImpulses {
  BodyArrays bodies;
  FrictionIteration<Real> iteration;

  SESTON_HD void operator()(Index i) const {
    const ParticleArrays& particles = bodies.particles();
    if (!particles.is_rigid(i)) return;
    const Int3 at = particles.impulse[i].at;
    const Float3 impulse =
        record_impulse(bodies.motion, i, at, bodies.bead(i).received(bodies.shares[i]));
    if (!iteration.is_last) iteration.residuals[i].impulse -= impulse;
    if (iteration.walls.loads != nullptr)
      add_wall_impulse(iteration.walls, iteration.fluid, particles, i);
  }
};

/// MeasureOverlap for rigid beads. The overshoot is the relative error of a body's temperature
/// after one iteration.
template <class Real>
struct MeasureBeadOverlap {
  enum Term { beads, overshoot, end };
  static constexpr std::size_t term_count = end;

  BodyArrays bodies;
  WeightField<Real> weights;
  Index* condition;

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const ParticleArrays& particles = bodies.particles();
    if (!particles.is_rigid(i)) return {};
    const TypeParams drag = drag_of(bodies, i);
    const SlipResponse response =
        weights.response_at(particles.impulse[i].at, particles.mask_of(i));
    const float factor = midpoint_factor(drag, response.all);
    atomic_max(condition, factor);
    const BodyParams& rule = bodies.params_of(i);
    if (rule.is_shell && rule.noise == 0) return {};
    return {
        1, double{factor} / midpoint_factor(drag, std::max(response.own, rule.shell_response)) - 1};
  }
};

}  // namespace seston
