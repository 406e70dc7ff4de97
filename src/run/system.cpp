// Moving the state between an engine and a checkpoint.
#include "src/run/system.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/checkpoint/state_arrays.hpp"
#include "io/geometry/voxel_file.hpp"
#include "src/init/stage.hpp"
#include "src/init/start.hpp"
#include "src/run/field_grid.hpp"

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
        "feels "
        "the type's force and trap, and particles may enter. A new stage (--from) has solid "
        "spheres");
  }
  if (has_flow_in_correlations(checkpoint.archive, resolved.settings)) {
    resolved.notes.emplace_back(
        "the checkpoint's correlations along x include the shear flow, so they begin anew, with "
        "fewer time origins. Those along y and z go on");
  }
}

}  // namespace

System::System(RunRecord record, const Placement& placement, const Communicator& ranks)
    : record_(std::move(record)), ranks_(ranks), engine_(record_.resolved, placement, ranks) {}

std::unique_ptr<System> System::create(RunRecord record, const Placement& placement,
                                       const Communicator& ranks) {
  field_grid(record.resolved.settings);  // refuses a slice outside the box before any work
  return std::unique_ptr<System>(new System(std::move(record), placement, ranks));
}

std::unique_ptr<System> System::fresh(const Case& given, const Placement& placement,
                                      const Communicator& ranks) {
  auto system =
      create({given, resolve(given, ranks), file_checksums(given, ranks)}, placement, ranks);
  start_fresh(system->engine_, system->record_.resolved, placement, ranks);
  system->measurements_.emplace(system->engine_, system->settings(), std::nullopt);
  return system;
}

std::unique_ptr<System> System::resume(const Case& given, const Checkpoint& checkpoint,
                                       const Placement& placement) {
  RunRecord record = checkpoint.record;
  record.given = given;
  record.resolved.settings.run.steps = given.run.steps;
  record.resolved.settings.run.tolerance = given.run.tolerance;
  record.resolved.settings.output = given.output;
  record.resolved.settings.solids = given.solids;  // their files may have moved
  record.resolved.settings.origins = given.origins;
  note_earlier_physics(record.resolved, checkpoint);
  auto system = create(std::move(record), placement, checkpoint.archive.ranks());
  system->load(checkpoint, checkpoint.clock);
  system->measurements_.emplace(
      system->engine_, system->settings(),
      Measurements::Earlier{checkpoint.archive, checkpoint.record.given.output});
  return system;
}

std::unique_ptr<System> System::new_stage(const Case& given, const Checkpoint& checkpoint,
                                          const Placement& placement) {
  ResolvedCase resolved = resolve_stage(given, checkpoint.record.resolved);
  checkpoint.archive.ranks().on_first_rank([&] { check_voxel_values(given, resolved.notes); });
  auto system =
      create({given, std::move(resolved), file_checksums(given, checkpoint.archive.ranks()),
              checkpoint.archive.fingerprint()},
             placement, checkpoint.archive.ranks());
  // The noise goes on from where it was, or the same seed would replay it.
  Engine::Clock clock;
  clock.noise_offset = checkpoint.clock.noise_offset + checkpoint.clock.step;
  clock.first_offset = checkpoint.slide;
  if (!given.shear && (clock.first_offset.whole_boxes != 0 || clock.first_offset.ticks != 0)) {
    throw given.error("shear",
                      "the checkpoint's box has been sheared, so its images no longer line up. To "
                      "stop the flow, give [shear] with rate = 0");
  }
  try {
    system->load(checkpoint, clock);
    require_room_for_shells(system->engine_, checkpoint.record.resolved.settings,
                            system->settings());
  } catch (const RunError& error) {
    throw given.error(
        "", fmt::format("the checkpoint's particles do not fit this stage: {}", error.what()));
  }
  system->measurements_.emplace(system->engine_, system->settings(), std::nullopt);
  return system;
}

void System::load(const Checkpoint& checkpoint, const Engine::Clock& clock) {
  const Case& before = checkpoint.record.resolved.settings;
  if (settings().fluid && before.fluid) {
    read_fluid(checkpoint.archive, fluid_layout(before, engine_),
               [&](const FluidSlab& slab) { engine_.load_fluid(slab, checkpoint.units); });
  }

  LocalSnapshot share = read_particles(checkpoint.archive);
  carry_over(share, before, checkpoint.units, settings(), engine_.model(), checkpoint.slide);
  check_bonds_at_new_walls(share, before, settings(), engine_.model(), ranks_);
  if (settings().fluid && !before.fluid) engine_.draw_fluid(share);
  engine_.start(std::move(share), clock);
}

void System::write_checkpoint(const FilePath& path, std::string_view last_row) {
  ArchiveWriter archive(path, ranks_);
  write_header(archive, record_, engine_.clock(), engine_.slide(), engine_.units());
  if (settings().fluid) {
    write_fluid(archive, fluid_layout(settings(), engine_),
                [&](const Region& part, FluidSlab& slab) { engine_.save_fluid(part, slab); });
  }
  constexpr std::size_t particles_at_once = 1 << 21;
  ParticleWriter particles(archive, engine_.count_particles());
  engine_.save_particles(particles_at_once,
                         [&](const LocalSnapshot& share) { particles.append(share); });
  particles.finish();
  measurements_->write(archive);
  if (!last_row.empty()) archive.add_text("last_row", last_row);
  archive.finish();
}

}  // namespace seston
