// The three ways to start a simulation, and writing the checkpoint that two of them need.
#include <fmt/format.h>

#include "io/checkpoint/state_arrays.hpp"
#include "io/geometry/voxel_file.hpp"
#include "io/shared_files.hpp"
#include "src/analysis/field_grid.hpp"
#include "src/analysis/measurements.hpp"
#include "src/analysis/observables.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/fluid_transfer.hpp"
#include "src/init/stage.hpp"
#include "src/init/start.hpp"
#include "src/simulation/impl.hpp"

namespace seston {
namespace {

FluidLayout fluid_layout(const Case& resolved, const Engine& engine) {
  return {*resolved.fluid->cells, *resolved.fluid->precision, engine.fluid_region(),
          resolved.fluid->collision == CollisionKind::trt ? moment_group_count : kinetic_group};
}

/// Says what is special about a run that 0.1.0 began.
void note_earlier_physics(ResolvedCase& resolved, const Checkpoint& checkpoint) {
  if (resolved.has_bare_shells) {
    resolved.notes.emplace_back(
        "Seston 0.1.0 began this run, so its spheres act through their beads alone: each bead "
        "feels the type's force and trap, and particles may enter. A new stage (--from) has solid "
        "spheres");
  }
  if (has_flow_in_correlations(checkpoint.archive, resolved.settings)) {
    resolved.notes.emplace_back(
        "the checkpoint's correlations along x include the shear flow, so they begin anew, with "
        "fewer time origins. Those along y and z go on");
  }
}

/// The fluid goes to the engine a slab at a time, since the host may have no room for all of it.
void load(Simulation::Impl& self, const Checkpoint& checkpoint, const Clock& clock) {
  const Case& before = checkpoint.record.resolved.settings;
  const Case& now = self.record.resolved.settings;
  Engine& engine = *self.engine;
  if (now.fluid && before.fluid) {
    read_fluid(checkpoint.archive, fluid_layout(before, engine),
               [&](const FluidSlab& slab) { engine.load_fluid(slab, checkpoint.units); });
  }
  Snapshot state{read_particles(checkpoint.archive)};
  state.clock = clock;
  state.offset = checkpoint.offset;
  state.units = checkpoint.units;
  state.settings = std::make_shared<const Case>(before);
  start_from(engine, now, std::move(state));
  self.measurements = std::make_unique<Measurements>(engine, now);
}

std::unique_ptr<Simulation::Impl> start_case(const Case& given, const Context& context) {
  const Communicator& ranks = context.binding().ranks;
  auto self = std::make_unique<Simulation::Impl>(
      context, RunRecord{.given = given,
                         .resolved = resolve(given, ranks),
                         .file_checksums = file_checksums(given, ranks)});
  start_fresh(*self->engine, self->record.resolved);
  self->measurements =
      std::make_unique<Measurements>(*self->engine, self->record.resolved.settings);
  self->measurements->start();
  return self;
}

}  // namespace

void check_output(const Case& resolved) {
  field_grid(resolved);  // refuses a slice outside the box
  check_observable_names(resolved);
}

Simulation::Impl::Impl(Context where, RunRecord origin)
    : context(std::move(where)), ranks(context.binding().ranks), record(std::move(origin)) {
  check_output(record.resolved.settings);
  context.binding().activate();
  engine = std::make_unique<Engine>(record.resolved, context.binding());
}

Simulation::Impl::~Impl() { context.binding().activate(); }

RunRecord with_same_physics(RunRecord record, const Case& given) {
  record.given = given;
  Case& settings = record.resolved.settings;
  settings.run.steps = given.run.steps;
  settings.run.tolerance = given.run.tolerance;
  settings.output = given.output;
  settings.solids = given.solids;  // their files may have moved
  settings.origins = given.origins;
  return record;
}

Simulation resume(const Case& given, const Checkpoint& checkpoint, const Context& context) {
  RunRecord record = with_same_physics(checkpoint.record, given);
  note_earlier_physics(record.resolved, checkpoint);
  auto self = std::make_unique<Simulation::Impl>(context, std::move(record));
  load(*self, checkpoint, checkpoint.clock);
  self->measurements->resume(checkpoint.archive, checkpoint.record.given.output);
  return Simulation(std::move(self));
}

Simulation new_stage(const Case& given, const Checkpoint& checkpoint, const Context& context) {
  const Communicator& ranks = context.binding().ranks;
  ResolvedCase resolved = resolve_stage(given, checkpoint.record.resolved);
  ranks.on_first_rank([&] { check_voxel_values(given, resolved.notes); });
  auto self = std::make_unique<Simulation::Impl>(
      context, RunRecord{.given = given,
                         .resolved = std::move(resolved),
                         .file_checksums = file_checksums(given, ranks),
                         .parent = checkpoint.archive.fingerprint()});
  if (!given.shear && checkpoint.offset != LeesEdwardsOffset{}) {
    throw given.error("shear",
                      "the checkpoint's box has been sheared, so its images no longer line up. To "
                      "stop the flow, give [shear] with rate = 0");
  }
  try {
    // The noise continues, since the same seed would otherwise repeat it.
    load(*self, checkpoint,
         {.noise_offset = checkpoint.clock.noise_offset + checkpoint.clock.step,
          .first_offset = checkpoint.offset});
  } catch (const RunError& error) {
    throw given.error(
        "", fmt::format("the checkpoint's particles do not fit this stage: {}", error.what()));
  }
  self->measurements->start();
  return Simulation(std::move(self));
}

Simulation::Simulation(const Case& settings, const Context& context)
    : Simulation(start_case(settings, context)) {}

Simulation Simulation::resume(const std::filesystem::path& checkpoint, const Context& context) {
  const Checkpoint stored(checkpoint, context.binding().ranks);
  require_same_files(stored.record.given, stored,
                     "Put that file back, or use Simulation::new_stage to go on with this one.");
  return seston::resume(stored.record.given, stored, context);
}

Simulation Simulation::new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                                 const Context& context) {
  return seston::new_stage(settings, Checkpoint(checkpoint, context.binding().ranks), context);
}

void Simulation::Impl::write_checkpoint(const FilePath& path, std::string_view last_row) {
  const Clock& clock = engine->clock;
  ArchiveWriter archive(path, ranks);
  write_header(archive, record, clock, engine->lees_edwards.at(clock.step), engine->model.units);
  if (engine->fluid) {
    write_fluid(archive, fluid_layout(record.resolved.settings, *engine),
                [&](const Region& part, FluidSlab& slab) {
                  save_slab(engine->fluid->nodes(), part, slab);
                });
  }
  constexpr std::size_t particles_at_once = 1 << 21;
  ParticleWriter particles(archive, engine->count_particles());
  engine->save_particles(particles_at_once,
                         [&](const LocalSnapshot& part) { particles.append(part); });
  particles.finish();
  if (measurements->correlations) measurements->correlations->write(archive);
  if (measurements->profile) measurements->profile->write(archive);
  if (!last_row.empty()) archive.add_text("last_row", last_row);
  archive.finish();
}

void Simulation::save(const std::filesystem::path& checkpoint) {
  replace_together(checkpoint, impl().ranks,
                   [&](const FilePath& draft) { impl().write_checkpoint(draft); });
}

}  // namespace seston
