// Taking a simulation's state out, putting one in, and changing a parameter, which does both.
#include <fmt/format.h>

#include "io/case/case_file.hpp"
#include "src/analysis/measurements.hpp"
#include "src/engine/engine.hpp"
#include "src/init/stage.hpp"
#include "src/simulation/impl.hpp"
#include "src/simulation/snapshot.hpp"

namespace seston {
namespace {

/// The part of a case that gives the state its shape and its meaning, or that acts only at the
/// start.
Case layout_of(const Case& settings) {
  Case layout{.run = {.dt = settings.run.dt}, .box = settings.box, .particles = settings.particles};
  if (const auto& fluid = settings.fluid) {
    layout.fluid = {.spacing = fluid->spacing,
                    .cells = fluid->cells,
                    .initial_velocity = fluid->initial_velocity,
                    .substeps = fluid->substeps};
  }
  if (settings.shear) layout.shear = {.developed = settings.shear->developed};
  const auto copy_names = [&](auto tables) {
    for (const auto& table : settings.*tables) (layout.*tables).emplace_back().name = table.name;
  };
  copy_names(&Case::types);
  for_each_bonded_kind([&](const BondedKind& /*kind*/, auto tables) { copy_names(tables); });
  for (const SolidSettings& solid : settings.solids)
    layout.solids.push_back({.name = solid.name, .shape = solid.shape, .invert = solid.invert});
  for (ParticleSource& source : layout.particles) {
    for (std::size_t k = 0; has_rigid_molecules(source) && k < layout.types.size(); ++k)
      if (may_have_type(source, layout.types[k].name))
        layout.types[k].mass = settings.types[k].mass;
    auto* const spheres = std::get_if<SphereSource>(&source.kind);
    if (spheres == nullptr) continue;
    spheres->mass = spheres->shell_radius = spheres->friction = std::nullopt;
    spheres->force = spheres->torque = {};
  }
  return layout;
}

void require_same_layout(const Case& before, const Case& given) {
  const auto refusal = [&](const std::string& key) {
    return given.error(
        key,
        "belongs to the layout, which set() cannot change. Make a new Simulation, or "
        "start a new stage from a checkpoint");
  };
  if (const auto difference = physics_difference(layout_of(before), layout_of(given)))
    throw refusal(difference->key);
  const std::vector<InputFile> files = input_files(given);
  const auto other =
      std::ranges::mismatch(files, input_files(before), {}, &InputFile::path, &InputFile::path).in1;
  if (other != files.end()) throw refusal(other->key);
}

/// The keys that were not assigned keep their file and line in messages.
Case with_assignments(const Case& before, const std::vector<std::string>& assignments) {
  Case given = parse_case(to_toml(before), "the simulation's case", assignments);
  std::erase_if(given.origins, [](const auto& entry) { return entry.second != "--set"; });
  given.origins.insert(before.origins.begin(), before.origins.end());
  return given;
}

/// It reads geometry files again only if the walls move differently, or the units have changed.
std::unique_ptr<Engine> make_engine(const RunRecord& next, const Simulation::Impl& self) {
  const auto walls_of = [](const RunRecord& record) {
    return Case{.solids = record.given.solids, .faces = record.given.faces};
  };
  Model model = make_model(next.resolved);
  model.solids = self.engine->model.solids;
  if (!model.solids || (model.units == self.engine->model.units &&
                        !physics_difference(walls_of(self.record), walls_of(next))))
    return std::make_unique<Engine>(std::move(model), self.context.binding());
  for (const auto& [key, sum] : file_checksums(walls_of(next), self.ranks)) {
    if (next.file_checksums.contains(key) && next.file_checksums.at(key) != sum)
      throw next.given.error(key, "is not the file that the simulation began with. Put that back");
  }
  return std::make_unique<Engine>(next.resolved, self.context.binding());
}

/// Drops or corrects what the integrator remembers from other parameters.
void adapt_clock(Snapshot& state, const Case& now, const Model& model) {
  Clock& clock = state.clock;
  if (physics_difference(*state.settings, now)) clock.coupling_iterations = 0;
  clock.is_stabilized = clock.is_stabilized && model.fluid && model.fluid->viscosities.is_trt;
  if (!model.has_drifting_particles()) clock.friction_impulse.clear();
  const auto is_anchored = [](const ParticleType& type) {
    return type.fixed || type.trap_stiffness;
  };
  if (!std::ranges::equal(state.settings->types, now.types, {}, is_anchored, is_anchored))
    clock.anchor_loads.clear();

  // With another shear rate, the offset continues from its present value.
  if (LeesEdwards(model, clock.first_offset).at(clock.step) == state.offset) return;
  const LeesEdwardsOffset gained = LeesEdwards(model, {}).at(clock.step);
  clock.first_offset = {.whole_boxes = state.offset.whole_boxes - gained.whole_boxes,
                        .ticks = state.offset.ticks - gained.ticks};
}

}  // namespace

void Simulation::Impl::rebuild(RunRecord next, Snapshot state) {
  const Case& now = next.resolved.settings;
  check_output(now);
  std::unique_ptr<Engine> built = make_engine(next, *this);
  adapt_clock(state, now, built->model);
  start_from(*built, now, std::move(state));
  auto measured = std::make_unique<Measurements>(*built, now);
  measured->take_over(*measurements);

  measurements = std::move(measured);
  engine = std::move(built);
  record = std::move(next);
  Device::Usage& usage = engine->domain.device.usage;
  usage.peak_bytes = usage.bytes;  // the old engine's memory is free again
}

Snapshot Simulation::snapshot() {
  Snapshot state = impl().engine->snapshot();
  state.settings = std::make_shared<const Case>(settings());
  const auto& lattice = impl_->engine->model.fluid;
  state.has_nonuniform_flow = lattice && !lattice->has_uniform_flow;
  return state;
}

Snapshot Simulation::snapshot(int root) {
  const Communicator& ranks = impl_->ranks;
  if (root < 0 || root >= ranks.size())
    throw InputError(fmt::format("snapshot: there is no rank {} among {}", root, ranks.size()));
  Snapshot state = snapshot();
  if (ranks.size() == 1) return state;
  const auto to_root = [root](const auto& /*item*/) { return root; };
  state.particles = ranks.deliver(std::move(state.particles), to_root);
  for (auto& members : state.groups) members = ranks.deliver(std::move(members), to_root);
  if (const auto& lattice = settings().fluid) {
    const Region wanted{.size = ranks.rank() == root ? *lattice->cells : Int3{}};
    state.fluid = redistribute(state.fluid, wanted, ranks);
  }
  if (ranks.rank() != root) return {};
  return state;
}

void Simulation::restore(Snapshot state) {
  Impl& self = impl();
  broadcast_header(state, self.ranks);
  if (const auto difference =
          physics_difference(layout_of(*state.settings), layout_of(settings()))) {
    throw InputError(fmt::format("snapshot: {} is {} there, but {} in this simulation",
                                 difference->key, difference->stored, difference->given));
  }
  check_and_distribute(state, *self.engine, self.record.resolved.usage);
  RunRecord next = self.record;
  const auto& lattice = self.engine->model.fluid;
  if (state.has_nonuniform_flow && lattice && lattice->has_uniform_flow)
    next.resolved.inherits_flow = true;
  try {
    self.rebuild(std::move(next), std::move(state));
  } catch (const RunError& error) {
    throw InputError(fmt::format("snapshot: {}", error.what()));
  }
}

void Simulation::set(const std::vector<std::string>& assignments) {
  Impl& self = impl();
  RunRecord next;
  self.ranks.collectively([&] {
    const Case given = with_assignments(self.record.given, assignments);
    require_same_layout(self.record.given, given);
    next = with_same_physics(self.record, given);
    const auto difference = physics_difference(self.record.given, given);
    if (!difference) return;
    if (self.record.resolved.has_bare_shells) {
      throw given.error(difference->key,
                        "cannot be set in a run with spheres that Seston 0.1.0 began, since that "
                        "would change the spheres too. Start a new stage from its checkpoint");
    }
    next.resolved = resolve_stage(given, self.record.resolved);
  });
  Snapshot state = snapshot();
  try {
    self.rebuild(std::move(next), std::move(state));
  } catch (const RunError& error) {
    throw InputError(fmt::format("the present state does not fit these values: {}", error.what()));
  }
}

}  // namespace seston
