// The thermal part of the velocities in a driven run: what is left without the local flow, and
// without the drift under a particle's own force.
//
// The fluid's velocity at a particle has thermal noise of its own. So it is taken twice, from the
// even and from the odd nodes of the stencil, whose noise is independent. The product of the two
// peculiar velocities then has the mean kT / m.
#pragma once

#include <array>

#include "kernels/bodies/arrays.hpp"
#include "kernels/core/symmetric.hpp"
#include "kernels/coupling/interpolate.hpp"
#include "kernels/forces/external_forces.hpp"

namespace seston {

using VelocityPair = std::array<Double3, 2>;

template <class Real>
struct PeculiarVelocity {
  ExternalForceTerms fields;
  FluidView<Real> fluid;       ///< Its nodes are null without a fluid.
  bool is_driven;              ///< If not, the whole velocity is thermal.
  double kick_since_friction;  ///< The time for which forces have acted on the stored velocities.

  /// Of a free particle. Its thrust always counts as a cause of drift.
  SESTON_HD VelocityPair of(Index i, bool drifts_under_force) const {
    const MovingParticle particle = fields.motion.load(i);
    const TypeParams& type = fields.motion.types[particle.type];
    if (!is_driven || type.friction == 0) return {particle.velocity, particle.velocity};

    // The drift is subtracted from only one of the two velocities. The other has a mean of zero if
    // a wall or a bond holds the particle back.
    const TrapParams* const drive =
        fields.traps.is_on() ? &fields.traps.params[particle.type] : nullptr;
    const Double3 force =
        fields.thrust(i) + (drifts_under_force ? type.force + drive_on(i) : Double3{});
    VelocityPair pair = flow_at(i);
    pair[0] += force * slip_mobility(type.friction);
    for (Double3& mean : pair) {
      for (int a = 0; drive != nullptr && a < 3; ++a)
        if (drive->stiffness[a] > 0) mean[a] = drive->velocity[a];
      mean = particle.velocity - mean;
    }
    pair[0] += force * (time_to_drift() * type.inverse_mass);
    return pair;
  }

  /// Friction leaves a pulled particle slower than its drift. Its force makes that up in this time.
  SESTON_HD double time_to_drift() const { return 0.5 - kick_since_friction; }

  /// The drift relative to the fluid before friction, for a unit force. Friction sees the fluid
  /// with half of the impulse, whose response is `response`, or about 2^-width for a lone particle.
  SESTON_HD double slip_mobility(double friction, double response = 0) const {
    return 1 / friction +
           (fluid.nodes != nullptr ? std::max(response, 1.0 / (1 << fluid.width)) / 2 : 0);
  }

  SESTON_HD Double3 drive_on(Index i) const {
    const ParticleArrays& particles = fields.motion.forces.particles;
    return fields.traps.is_on()
               ? fields.traps.on(particles.position[i], particles.compact_positions[i].type).force
               : Double3{};
  }

  SESTON_HD VelocityPair flow_at(Index i) const {
    const ParticleArrays& particles = fields.motion.forces.particles;
    const ShearStep& shear = fields.motion.shear;
    const FixedPosition position = particles.position[i];
    if (fluid.nodes == nullptr) return {shear.flow_at(position), shear.flow_at(position)};

    const int side = ShearStep::side(position);
    const StencilMask mask = particles.mask_of(i);
    VelocityPair sums{};
    std::array<double, 2> weights{};
    with_width(fluid.width, [&](auto constant) {
      constexpr int width = decltype(constant)::value;
      const auto footprint =
          fluid.map.template footprint<width>(fluid.map.locate(position, side * shear.cells));
      for (Index n = 0; n < width * width * width; ++n) {
        const Int3 k = Region{{}, {width, width, width}}.node(n);
        const Int3 node = footprint.first + k;
        const Int3 local = fluid.lattice.fold(node - fluid.lattice.block.first);
        Double3 velocity = mask.wall_velocity.as<double>();
        if ((mask.nodes & StencilMask::bit(k)) != 0) {
          const Conserved<Real> there = fluid.nodes[fluid.lattice.index(local)];
          velocity =
              (there.momentum.template as<double>() + fluid.half_force.template as<double>()) /
              (1 + double{there.excess});
          velocity.x += (fluid.lattice.side(node.y) - side) * shear.velocity;
        }
        // With two points and a particle on a node, one parity would have no weight at all.
        const double weight =
            footprint.weights.x[k.x] * footprint.weights.y[k.y] * footprint.weights.z[k.z] + 1e-6;
        const bool is_odd = fluid.lattice.is_odd(local);
        (is_odd ? sums[1] : sums[0]) += velocity * weight;
        (is_odd ? weights[1] : weights[0]) += weight;
      }
    });
    // In the corner of a box with three odd edges, all eight nodes of a stencil may be even.
    const Double3 even = sums[0] / weights[0];
    return {even, weights[1] > 0 ? sums[1] / weights[1] : even};
  }
};

/// Sums over a group of particles or bodies that drift alike.
struct ThermalTerms {
  enum Term { members, mass, first, second = first + 3, flux = second + 3, end = flux + 6 };
  static constexpr std::size_t term_count = end;

  SESTON_HD static std::array<double, term_count> of(double m, const VelocityPair& velocity) {
    const Double3 p = velocity[0] * m;
    const Double3 q = velocity[1] * m;
    const Symmetric f = outer(p, velocity[1]);
    return {1, m, p.x, p.y, p.z, q.x, q.y, q.z, f[0], f[1], f[2], f[3], f[4], f[5]};
  }
};

/// The free particles of one group of types.
template <class Real>
struct SumThermalMotion : ThermalTerms {
  PeculiarVelocity<Real> peculiar;
  const Index* groups;  ///< For each type.
  Index group;
  bool drifts;

  SESTON_HD std::array<double, term_count> operator()(Index i) const {
    const Motion& motion = peculiar.fields.motion;
    const Index type = motion.forces.particles.compact_positions[i].type;
    if (groups[type] != group || motion.types[type].inverse_mass == 0 ||
        motion.forces.particles.is_rigid(i))
      return {};
    return of(motion.types[type].mass, peculiar.of(i, drifts));
  }
};

/// Records each rigid bead's mass, and its momentum relative to one of the two flows. The drift
/// under the body's forces is subtracted from the first.
template <class Real>
struct RecordPeculiarMomentum {
  PeculiarVelocity<Real> peculiar;
  BodyArrays bodies;
  bool is_first;
  bool drifts;

  SESTON_HD void operator()(Index i) const {
    if (!bodies.particles().is_rigid(i)) return;
    const Index b = bodies.particles().body_of(i) - 1;
    const BodyState& body = bodies.states[b];
    const BodyParams& rule = bodies.rules[b];
    const TypeParams& type = bodies.motion.types[bodies.particles().compact_positions[i].type];
    const double mass = rule.is_shell ? body.mass / body.beads : type.mass;
    const VelocityPair flow = peculiar.flow_at(i);
    const Bead bead = bodies.bead(i);
    Double3 momentum = (bead.velocity(bodies.motion.shear) - (is_first ? flow[0] : flow[1])) * mass;
    if (is_first && drifts) {
      const ExternalForceTerms& fields = peculiar.fields;
      const double friction = rule.is_shell ? rule.friction : type.friction;
      const double slip_time =
          friction > 0 ? mass * peculiar.slip_mobility(friction, rule.shell_response) : 0;
      Double3 force = rule.is_shell ? rule.force : type.force + peculiar.drive_on(i);
      if (rule.is_shell && fields.traps.is_on()) force += fields.trap_on_sphere(b).force;
      momentum +=
          force * ((peculiar.time_to_drift() - slip_time) / (rule.is_shell ? body.beads : 1));
      momentum += cross(rule.torque, bead.arm) * (peculiar.time_to_drift() * mass / body.inertia.y);
    }
    bodies.shares[i] = {momentum.template as<float>(), float(mass)};
  }
};

}  // namespace seston
