// Moving the state between an engine and a checkpoint.
#include "src/run/system.hpp"

#include <fmt/format.h>

#include "io/checkpoint/state_arrays.hpp"
#include "io/ranks.hpp"
#include "src/run/field_grid.hpp"
#include "src/setup/model.hpp"
#include "src/setup/start.hpp"

namespace seston {
namespace {

FluidLayout fluid_layout(const Case& resolved, const Engine& engine) {
  return {*resolved.fluid->cells, *resolved.fluid->precision, engine.fluid_region(),
          resolved.fluid->collision == CollisionKind::trt ? moment_group_count : kinetic_group};
}

/// For each entry of `before`, the place of the one with its name in `after`.
template <class Named>
std::vector<std::int32_t> renumbering(const std::vector<Named>& before,
                                      const std::vector<Named>& after) {
  std::vector<std::int32_t> places;
  for (const Named& entry : before) places.push_back(static_cast<int>(index_of(after, entry.name)));
  return places;
}

}  // namespace

System::System(RunRecord record, const Placement& placement, MPI_Comm ranks)
    : record_(std::move(record)), ranks_(ranks), engine_(record_.resolved, placement, ranks) {}

std::unique_ptr<System> System::create(RunRecord record, const Placement& placement,
                                       MPI_Comm ranks) {
  field_grid(record.resolved.settings);  // refuses a slice outside the box before any work
  return std::unique_ptr<System>(new System(std::move(record), placement, ranks));
}

std::unique_ptr<System> System::fresh(const Case& given, const Placement& placement,
                                      MPI_Comm ranks) {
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
  record.resolved.settings.output = given.output;
  record.resolved.settings.solids = given.solids;  // their files may have moved
  record.resolved.settings.origins = given.origins;
  auto system = create(std::move(record), placement, checkpoint.archive.ranks());
  system->load(checkpoint, checkpoint.clock);
  system->measurements_.emplace(
      system->engine_, system->settings(),
      Measurements::Earlier{checkpoint.archive, checkpoint.record.given.output});
  return system;
}

std::unique_ptr<System> System::new_stage(const Case& given, const Checkpoint& checkpoint,
                                          const Placement& placement) {
  auto system =
      create({given, resolve_stage(given, checkpoint.record.resolved),
              file_checksums(given, checkpoint.archive.ranks()), checkpoint.archive.fingerprint()},
             placement, checkpoint.archive.ranks());
  // The noise goes on from where it was, or the same seed would replay it.
  Engine::Clock clock;
  clock.noise_offset = checkpoint.clock.noise_offset + checkpoint.clock.step;
  try {
    system->load(checkpoint, clock);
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
  } else if (settings().fluid) {
    engine_.draw_fluid();
  }

  ParticleShare share = read_particles(checkpoint.archive);
  const double velocity_ratio = checkpoint.units.velocity() / engine_.units().velocity();
  const auto type_now = renumbering(before.types, settings().types);
  const auto bond_now = renumbering(before.bonds, settings().bonds);
  for (ParticleState& particle : share.particles) {
    particle.type = type_now.at(particle.type);
    particle.velocity = particle.velocity * velocity_ratio;
  }
  for (BondEnd& end : share.bond_ends) end.type = bond_now.at(end.type);
  engine_.start(std::move(share), clock);
}

void System::write_checkpoint(const std::filesystem::path& path) {
  try {
    ArchiveWriter archive(path, ranks_);
    write_header(archive, record_, engine_.clock(), engine_.units());
    if (settings().fluid) {
      write_fluid(archive, fluid_layout(settings(), engine_),
                  [&](const Region& part, FluidSlab& slab) { engine_.save_fluid(part, slab); });
    }
    constexpr std::size_t particles_at_once = 1 << 21;
    ParticleWriter particles(archive, engine_.model().particle_count, engine_.count_bond_ends());
    engine_.save_particles(particles_at_once,
                           [&](const ParticleShare& share) { particles.append(share); });
    particles.finish();
    measurements_->write(archive);
    archive.finish();
  } catch (const RunError&) {
    std::error_code ignored;
    if (rank_in(ranks_) == 0) std::filesystem::remove(path, ignored);
    throw;
  }
}

}  // namespace seston
