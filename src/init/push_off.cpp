#include "src/init/push_off.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "decomposition/id_rows.hpp"
#include "src/config/potentials.hpp"
#include "src/config/room.hpp"
#include "src/engine/engine.hpp"

namespace seston {
namespace {

/// Unit masses on these springs, with this friction, come to rest in a few dozen steps.
constexpr float spring = 0.15F;
constexpr float friction = 0.25F;
constexpr int steps_per_round = 16;
constexpr int kick_rounds = 60;
constexpr int calm_rounds = 15;

constexpr double wanted_overlap = max_start_overlap / 2;

struct SoftModel {
  Model model;
  double shortest = std::numeric_limits<double>::infinity();  ///< Contact distance or bond length.
};

/// Walls and spheres stay hard, and about as stiff as the springs where they are touched.
RepulsionParams soften(RepulsionParams rule, double& speed_limit) {
  rule.potential.epsilon = 0.002F * rule.potential.sigma_squared;
  if (rule.distance > 0) speed_limit = std::min<double>(speed_limit, rule.closest());
  return rule;
}

/// Spheres repel only the particles that are free to move, and nothing drives them.
void soften_spheres(Model& model, const Model& real) {
  model.body_sources.clear();
  model.contacts.clear();
  for (std::size_t k = 0; !real.contacts.empty() && k < real.body_sources.size(); ++k) {
    model.body_sources.push_back({{.is_shell = real.body_sources[k].rule.is_shell}});
    for (const auto& [repulsion, surface] : real.contacts_of(k).first(real.types.size()))
      model.contacts.push_back({soften(repulsion, model.speed_limit), surface});
    model.contacts.resize(model.contacts.size() + real.contacts_of(k).size());
  }
}

/// Each type appears twice: first free to move, then held still. Each source of chains has a bond.
SoftModel soften(const Case& settings, const Model& real) {
  SoftModel soft{real};
  Model& model = soft.model;
  const std::size_t count = real.types.size();
  model.fluid.reset();
  model.kT = 0;
  model.step = 1;
  model.shear_velocity.reset();
  model.angular = {};
  model.drives.clear();
  model.swimmers.clear();
  model.anchors.clear();
  model.has_rare_potentials = false;
  model.types.assign(count, {.inverse_mass = 1, .mass = 1, .friction = friction, .noise = 0});
  model.types.resize(2 * count, {.inverse_mass = 0, .mass = 1, .friction = 0, .noise = 0});
  model.pairs.assign(4 * count * count, {});
  model.pair_range = 0;
  for (std::size_t a = 0; a < 2 * count; ++a) {
    for (std::size_t b = 0; b < (a < count ? 2 * count : count); ++b) {
      const auto contact = float(contact_distance(settings, real, a % count, b % count));
      if (contact == 0) continue;
      model.pairs[a * 2 * count + b] = {Harmonic{spring, contact}, contact};
      model.pair_range = std::max<double>(model.pair_range, contact);
      soft.shortest = std::min<double>(soft.shortest, contact);
    }
  }

  model.bonds.clear();
  const auto longest = float(real.longest_bond());
  for (const ParticleSource& source : settings.particles) {
    const auto* chains = std::get_if<ChainSource>(&source.kind);
    if (chains == nullptr && !std::holds_alternative<RandomSource>(source.kind)) continue;
    const float length = chains != nullptr ? float(bond_length(settings, real, *chains)) : 0;
    model.bonds.push_back({Harmonic{2 * spring, length}, longest * longest, true});
  }
  model.speed_limit = soft.shortest / 4;
  model.clamps_speed = true;

  for (std::size_t type = 0; type < real.repulsions.size(); ++type)
    model.repulsions.push_back(model.repulsions[type] =
                                   soften(real.repulsions[type], model.speed_limit));
  soften_spheres(model, real);
  model.force_scale =
      std::ldexp(ForceField::largest_scaled, -std::ilogb(16 * model.interaction_length()));
  return soft;
}

LocalSnapshot soften(const SourcedParticles& particles, std::size_t type_count, bool has_spheres) {
  LocalSnapshot soft{particles.share.particles};
  // Bodies are too heavy to move, and their beads are held still on their own.
  for (BodyState body : has_spheres ? particles.share.bodies : std::vector<BodyState>{}) {
    body.velocity = body.angular_momentum = {};
    body.mass = 1e13;
    soft.bodies.push_back(body);
  }
  for (ParticleState& particle : soft.particles) {
    particle.velocity = {};
    particle.body = 0;
    particle.type +=
        particles.is_generated(particle.id) ? 0 : static_cast<std::int32_t>(type_count);
  }
  for (const GroupMember& end : particles.share.groups[bond_kind]) {
    const std::size_t source = particles.generator_of(end.particle);
    if (source < particles.generated.size())
      soft.groups[bond_kind].push_back(
          {.particle = end.particle, .type = std::int32_t(source), .others = end.others});
  }
  return soft;
}

/// Runs until the largest overlap is small, and returns it. A chain can get hooked through
/// another's bond, so particles that stay stuck get a random kick.
double relax(Engine& engine, const SoftModel& soft) {
  const double unit = spring * soft.shortest;
  engine.advance(steps_per_round);
  for (int round = 0;; ++round) {
    engine.advance(steps_per_round);
    const double overlap =
        engine.kick_overlapping(round < kick_rounds ? wanted_overlap * unit : INFINITY) / unit;
    if (overlap <= wanted_overlap || round == kick_rounds + calm_rounds) return overlap;
  }
}

}  // namespace

void push_apart(SourcedParticles& particles, const Case& settings, const Model& model,
                const Binding& binding) {
  if (model.particle_count == 0 || particles.generated.empty() || model.pair_range == 0) return;

  distribute_by_id(particles.share, binding.ranks);  // as the engine hands particles back
  const SoftModel soft = soften(settings, model);
  if (soft.model.pair_range == 0) return;
  Engine engine(soft.model, binding);
  engine.start({soften(particles, model.types.size(), !model.contacts.empty())});
  std::string problem;
  try {
    if (const double overlap = relax(engine, soft); overlap > max_start_overlap)
      problem = fmt::format("some still overlap by {:.0f}% of sigma", 100 * std::min(overlap, 1.0));
  } catch (const RunError&) {
    problem = "their bonds stretch across the box";
  }
  if (!problem.empty()) {
    throw settings.error("particles",
                         fmt::format("there is no room for the generated particles: pushed apart, "
                                     "{}. Use fewer, or a larger box or region",
                                     problem));
  }

  std::vector<ParticleState>& states = particles.share.particles;
  const std::vector<ParticleState> moved = engine.particle_states();
  for (std::size_t i = 0; i < states.size(); ++i) {
    states[i].position = moved[i].position;
    states[i].image = moved[i].image;
  }
}

}  // namespace seston
