#include "src/engine/thermal_motion.hpp"

#include <map>

#include "kernels/core/launch.hpp"

namespace seston {
namespace {

using Term = ThermalTerms::Term;
using GroupSums = std::array<double, ThermalTerms::term_count>;

/// Nothing has had the time to drift at the very start.
bool may_drift(const Engine& engine) {
  return engine.model.is_driven && engine.clock.noise_offset + engine.clock.step > 0;
}

/// The group's common drift is taken off, with its three degrees of freedom.
void add_group(ThermalMotion& motion, const GroupSums& group, bool may_drift) {
  const double members = group[Term::members];
  const bool drifts = may_drift && members > 1;
  const Symmetric drift = drifts ? outer(vector_at(group, Term::first),
                                         vector_at(group, Term::second) / group[Term::mass])
                                 : Symmetric{};
  for (std::size_t k = 0; k < drift.size(); ++k) {
    const double flux = group[Term::flux + k] - drift[k];
    motion.flux[k] += drifts ? flux * members / (members - 1) : flux;
    motion.twice_energy += k < 3 ? flux : 0;
  }
  motion.freedoms += 3 * (drifts ? members - 1 : members);
}

/// Each type with a force of its own is a group, and all others are group 0.
std::vector<Index> groups_of_types(const Model& model) {
  std::vector<Index> groups(model.types.size());
  Index count = 0;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    const bool oscillates = !model.drives.empty() && model.drives[k].amplitude != Double3{};
    if (oscillates || model.types[k].force != Double3{}) groups[k] = ++count;
  }
  return groups;
}

/// Of each body.
struct BodyMotion {
  Double3 velocity;
  Double3 spin;
};

template <class Real>
std::vector<BodyMotion> peculiar_motion(Engine& engine, const std::vector<BodyState>& bodies,
                                        const PeculiarVelocity<Real>& peculiar, bool is_first) {
  std::vector<BodyMotion> motions;
  if (!peculiar.is_driven) {
    for (const BodyState& body : bodies) motions.push_back({body.velocity, spin_of(body)});
    return motions;
  }
  const std::vector<Bodies::Sums> sums =
      engine.bodies->sum_over_beads(engine.present(), [&](const BodyArrays& arrays) {
        for_each(engine.domain.device, engine.particles->store().own_count(),
                 RecordPeculiarMomentum<Real>{peculiar, arrays, is_first, may_drift(engine)});
      });
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    // A sphere's moment of inertia is not that of its shell of beads.
    BodyState body = bodies[b];
    body.angular_momentum = sums[b].moment;
    const bool is_shell = engine.model.body_sources[body.source].rule.is_shell;
    motions.push_back({sums[b].impulse / body.mass,
                       is_shell ? sums[b].moment * (1.5 / sums[b].second_moment) : spin_of(body)});
  }
  return motions;
}

template <class Real>
void add_bodies(ThermalMotion& motion, Engine& engine, const PeculiarVelocity<Real>& peculiar) {
  const std::vector<BodyState> bodies = engine.bodies->stored().download();
  const std::vector<BodyMotion> first = peculiar_motion(engine, bodies, peculiar, true);
  const std::vector<BodyMotion> second = peculiar_motion(engine, bodies, peculiar, false);
  std::map<int, GroupSums> tables;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    GroupSums& table = tables[bodies[b].source];
    std::ranges::transform(
        table, ThermalTerms::of(bodies[b].mass, {first[b].velocity, second[b].velocity}),
        table.begin(), std::plus{});
    motion.twice_energy += dot(first[b].spin, momentum_of_spin(bodies[b], second[b].spin));
    motion.freedoms += bodies[b].freedoms - 3;
  }
  for (const auto& [source, table] : tables) add_group(motion, table, may_drift(engine));
}

}  // namespace

const ThermalMotion& Engine::thermal_motion() {
  if (thermal && thermal->step == clock.step) return *thermal;
  ThermalMotion motion{.step = clock.step};
  const std::vector<Index> groups = groups_of_types(model);
  const Buffer<Index> on_device(domain.device, groups);
  with_peculiar_velocity(*this, [&]<class Real>(const PeculiarVelocity<Real>& peculiar) {
    const bool has_free_particles = !bodies || bodies->bead_count() < model.particle_count;
    for (Index group = 0; has_free_particles && group <= std::ranges::max(groups); ++group) {
      const SumThermalMotion<Real> terms{{}, peculiar, on_device.data(), group, may_drift(*this)};
      add_group(motion, ranks.sum(sum_each(domain.device, particles->store().own_count(), terms)),
                may_drift(*this));
    }
    if (bodies) add_bodies(motion, *this, peculiar);
  });
  // Without noise, what is left of a flow may have either sign.
  if (model.kT == 0) motion.twice_energy = std::max(motion.twice_energy, 0.0);
  return thermal.emplace(motion);
}

}  // namespace seston
