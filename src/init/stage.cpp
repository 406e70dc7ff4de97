#include "src/init/stage.hpp"

#include <fmt/format.h>

#include "io/case/case_file.hpp"
#include "src/config/flow_estimate.hpp"
#include "src/engine/engine.hpp"
#include "src/init/bond_checks.hpp"

namespace seston {
namespace {

template <class Named>
void check_still_defined(const Case& given, std::string_view group, const std::vector<Named>& now,
                         const std::vector<Named>& before) {
  for (const Named& item : before) {
    if (index_of(now, item.name) < now.size()) continue;
    throw given.error(
        group, fmt::format("the checkpoint has [{}.{}], which a new stage must define too", group,
                           item.name));
  }
}

void check_same_box(const Case& given, const Case& before) {
  const auto check = [&](const char* key, const std::optional<Double3>& now, const Double3& then) {
    for (int a = 0; now && a < 3; ++a) {
      if (agree((*now)[a], then[a], (*before.box.size)[a])) continue;
      throw given.error(key, fmt::format("a new stage keeps the checkpoint's {}, not {}",
                                         to_text(then), to_text(*now)));
    }
  };
  check("box.size", given.box.size, *before.box.size);
  check("box.origin", given.box.origin, *before.box.origin);
}

/// The earlier tables. Spheres keep their size and their beads, and have their shells calibrated
/// again.
std::vector<ParticleSource> kept_sources(const Case& given, const Case& before) {
  Case kept = before;
  Case asked = before;
  if (!given.particles.empty()) asked.particles = given.particles;
  for (std::size_t k = 0; k < std::min(kept.particles.size(), asked.particles.size()); ++k) {
    auto* const then = std::get_if<SphereSource>(&kept.particles[k].kind);
    auto* const now = std::get_if<SphereSource>(&asked.particles[k].kind);
    if (then == nullptr || now == nullptr) continue;
    if (given.particles.empty()) now->friction = now->shell_radius = std::nullopt;
    if (!now->mass) now->mass = then->mass;
    if (!now->beads) now->beads = then->beads;
    then->mass = now->mass;
    then->force = now->force;
    then->torque = now->torque;
    then->friction = now->friction;
    then->shell_radius = now->shell_radius;
  }
  if (const auto difference = physics_difference(kept, asked)) {
    throw given.error(
        difference->key,
        fmt::format("is {}, but a new stage keeps the checkpoint's particles, for which it was {}",
                    difference->given, difference->stored));
  }
  return kept.particles;
}

/// Types keep their masses unless the stage gives others, which those of rigid molecules cannot.
void keep_masses(Case& settings, const Case& before) {
  for (const ParticleType& type : before.types) {
    auto& mass = settings.types[index_of(settings.types, type.name)].mass;
    mass = mass ? mass : type.mass;
    for (const ParticleSource& source : before.particles) {
      if (!has_rigid_molecules(source) || !may_have_type(source, type.name) || mass == type.mass)
        continue;
      throw settings.error(
          "types." + type.name + ".mass",
          fmt::format("a new stage keeps the checkpoint's rigid bodies, for which it was {}",
                      *type.mass));
    }
  }
}

/// For each entry of `before`, the index of the one with its name in `after`.
template <class Named>
std::vector<std::int32_t> renumbering(const std::vector<Named>& before,
                                      const std::vector<Named>& after) {
  std::vector<std::int32_t> indices;
  indices.reserve(before.size());
  for (const Named& entry : before)
    indices.push_back(static_cast<int>(index_of(after, entry.name)));
  return indices;
}

/// What a sphere's setting is multiplied by from one stage to the next, for each table.
std::vector<double> growth_of(std::optional<double> SphereSource::*setting, const Case& before,
                              const Case& now) {
  std::vector<double> growth(now.particles.size(), 1);
  for (std::size_t k = 0; k < growth.size(); ++k) {
    if (const auto* spheres = std::get_if<SphereSource>(&now.particles[k].kind))
      growth[k] =
          *(spheres->*setting) / *(std::get<SphereSource>(before.particles[k].kind).*setting);
  }
  return growth;
}

void place_on_body(ParticleState& bead, const BodyState& body, const Model& model,
                   const LeesEdwardsOffset& offset) {
  FixedPosition position =
      body.position + model.space.ticks(rotate(body.orientation, bead.director.as<double>()));
  bead.image = body.image;
  ShearStep{.whole_boxes = static_cast<int>(offset.whole_boxes)}.cross_boundary(
      ShearStep::side(position), offset.ticks, position, bead.velocity, bead.image);
  bead.image += crossings(position);
  bead.position = inside_box(position);
}

/// Whether a rigid bead is further from its place on the body than rounding explains.
bool is_displaced(const ParticleState& bead, const BodyState& body, const Model& model,
                  const LeesEdwardsOffset& offset) {
  ParticleState placed = bead;
  place_on_body(placed, body, model, offset);
  const FixedPosition raw = placed.position - bead.position;
  FixedPosition apart = nearest_image(raw);
  if (apart.y != raw.y) apart.x = 0;  // across the Lees-Edwards boundary
  return squared(apart.as<double>() * model.box / double{box_ticks}) >
         1e-8 * squared(bead.director.as<double>()) + 1e-18 * squared(model.box);
}

/// Converts all but the fluid, which the engine converts as it loads it.
void convert(Snapshot& state, const Case& now, const Model& model) {
  const Case& before = *state.settings;
  const Units& stored = state.units;
  const Units& units = model.units;
  const double length = stored.length / units.length;
  const double velocity = stored.velocity() / units.velocity();

  const auto type_now = renumbering(before.types, now.types);
  const std::vector<double> shell_growth = growth_of(&SphereSource::shell_radius, before, now);
  const std::vector<double> mass_growth = growth_of(&SphereSource::mass, before, now);

  for (ParticleState& particle : state.particles) {
    particle.type = type_now.at(particle.type);
    particle.velocity = particle.velocity * velocity;
    if (particle.body == 0) continue;
    const BodyState& body = state.bodies.at(particle.body - 1);
    particle.director = particle.director * float(length * shell_growth[body.source]);
    if (shell_growth[body.source] != 1 || is_displaced(particle, body, model, state.offset))
      place_on_body(particle, body, model, state.offset);
  }
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    const auto group_type_now = renumbering(before.*tables, now.*tables);
    for (GroupMember& member : state.groups[kind]) member.type = group_type_now.at(member.type);
  });
  for (BodyState& body : state.bodies) {
    const double mass = stored.mass / units.mass * mass_growth[body.source];
    body.velocity = body.velocity * velocity;
    body.angular_momentum = body.angular_momentum * (mass * length * velocity);
    body.mass *= mass;
    body.inertia = body.inertia * (mass * length * length);
  }

  const double force = stored.force() / units.force();
  Clock& clock = state.clock;
  for (std::size_t k = 0; k < clock.wall_loads.size(); ++k)
    clock.wall_loads[k] *= k % 6 < 3 ? force : force * length;
  for (double& load : clock.anchor_loads) load *= force;
  for (double& impulse : clock.friction_impulse) impulse *= force;
  for (double& virial : clock.rigid_virial) virial *= force * length;
}

/// Throws RunError if the walls have changed, and a bond passes through one.
void check_bonds_at_new_walls(LocalSnapshot& state, const Case& before, const Case& now,
                              const Model& model, const Communicator& ranks) {
  const auto walls_of = [](const Case& settings) {
    return Case{.box = settings.box, .solids = settings.solids};
  };
  if (has_walls(now) && physics_difference(walls_of(before), walls_of(now)))
    check_bonds(state, model.case_box, now, model, ranks);
}

/// Throws RunError if spheres' shells have grown, and now overlap something.
void require_room_for_shells(Engine& engine, const Case& before, const Case& now) {
  const std::vector<double> growth = growth_of(&SphereSource::shell_radius, before, now);
  const std::vector<BodyState> bodies = engine.body_states();
  if (bodies.empty() || std::ranges::max(growth) <= 1) return;
  const Model& model = engine.model;
  const double kick = engine.kick_overlapping(INFINITY) * model.step /
                      std::ranges::min(bodies, {}, &BodyState::mass).mass;
  if (kick * model.step < 0.1 * model.speed_limit) return;
  throw RunError(
      fmt::format("in this fluid the spheres' shells are {:.2g}% larger, and press too hard on "
                  "what they touch. Change the viscosity or run.dt over several stages",
                  100 * (std::ranges::max(growth) - 1)));
}

}  // namespace

ResolvedCase resolve_stage(const Case& given, const ResolvedCase& earlier) {
  validate(given);
  const Case& before = earlier.settings;
  check_same_box(given, before);
  check_still_defined(given, "types", given.types, before.types);
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    check_still_defined(given, kind.plural, given.*tables, before.*tables);
  });
  if (given.fluid && before.fluid && given.fluid->initial_velocity != Double3{} &&
      given.fluid->initial_velocity != before.fluid->initial_velocity)
    throw given.error("fluid.initial_velocity",
                      "has no effect, as a new stage keeps the checkpoint's flow; leave it out");
  const bool gets_new_fluid = given.fluid && !before.fluid;
  if (given.shear && given.shear->developed && !gets_new_fluid &&
      !(before.shear && before.shear->developed))
    throw given.error("shear.developed",
                      "has no effect, as a new stage keeps the checkpoint's flow; leave it out");

  ResolvedCase resolved{given, earlier.particle_count, earlier.group_counts};
  Case& settings = resolved.settings;
  settings.box.size = before.box.size;
  settings.box.origin = before.box.origin;
  settings.particles = kept_sources(given, before);
  keep_masses(settings, before);
  resolved.usage = usage_in_stage(settings, before, earlier.usage);
  resolved.inherits_flow = settings.fluid && before.fluid &&
                           (earlier.inherits_flow || is_driven(without_unused(earlier).settings));
  fill_defaults(resolved, &before);
  if (settings.fluid && before.fluid && settings.fluid->cells != before.fluid->cells) {
    throw given.error(given.fluid->cells ? "fluid.cells" : "fluid.spacing",
                      fmt::format("a new stage keeps the checkpoint's lattice of {} cells",
                                  to_text(before.fluid->cells->as<double>())));
  }
  return resolved;
}

void start_from(Engine& engine, const Case& now, Snapshot state) {
  const std::shared_ptr<const Case> before = state.settings;
  convert(state, now, engine.model);
  check_bonds_at_new_walls(state, *before, now, engine.model, engine.ranks);
  if (now.fluid && !before->fluid) engine.draw_fluid(state);
  engine.start(std::move(state));
  require_room_for_shells(engine, *before, now);
}

}  // namespace seston
