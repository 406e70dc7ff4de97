// Connects a simulation to each result file.
#include "src/run/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "decomposition/communicator.hpp"
#include "io/results/fields_file.hpp"
#include "io/results/trajectory_file.hpp"
#include "src/engine/engine.hpp"
#include "src/run/case_copy.hpp"

#include "io/results/file_names.hpp"
#include "src/analysis/field_grid.hpp"

namespace seston {
namespace {

/// The shear's offset at any step, or nothing without shear.
std::function<double(std::int64_t)> offsets_of(const Engine& engine) {
  if (!engine.model.shear_velocity) return {};
  return [lees_edwards = LeesEdwards(engine.model, engine.clock.first_offset),
          length = engine.model.units.length](std::int64_t step) {
    return lees_edwards.unwrapping(step).slide * length;
  };
}

}  // namespace

Outputs::Outputs(Simulation& simulation, RunFolder& folder, Log& log) : simulation_(simulation) {
  const OutputSettings& wanted = simulation.settings().output;
  const std::string case_text = seston::case_text(simulation.impl().record);
  if (wanted.fields_every > 0) {
    if (simulation.settings().fluid)
      open_fields(folder, case_text);
    else
      log.say("Note: there is no fluid, so output.fields_every writes nothing.");
  }
  if (wanted.bodies_every > 0) {
    if (simulation.impl().engine->bodies)
      open_bodies(folder, case_text);
    else
      log.say("Note: there are no rigid bodies, so output.bodies_every writes nothing.");
  }
  if (wanted.trajectory_every > 0) {
    if (simulation.impl().record.resolved.particle_count > 0)
      open_trajectory(folder, case_text);
    else
      log.say("Note: there are no particles, so output.trajectory_every writes nothing.");
  }
  if (wanted.correlations_every > 0 && simulation.impl().record.resolved.particle_count == 0)
    log.say("Note: there are no particles, so output.correlations_every writes nothing.");
  if (wanted.chain_sizes && simulation.impl().record.resolved.group_counts[bond_kind] == 0)
    log.say("Note: there are no bonds, so output.chain_sizes writes nothing.");
  if (wanted.log_every > 0) open_observables(folder);
  for (const Output& output : outputs_) {
    output.file->warn = [&log](const std::string& text) { log.say(text); };
  }
  simulation.impl().ranks.on_first_rank(
      [&] { write_case_copy(folder.path(), simulation.impl().record); });
}

std::string Outputs::last_row() const { return table_ != nullptr ? table_->last_row() : ""; }

hsize_t Outputs::planned_frames(std::int64_t period) const {
  return simulation_.settings().run.steps / period + 1;
}

double Outputs::time() const {
  return static_cast<double>(simulation_.step()) * simulation_.settings().run.dt;
}

void Outputs::open_observables(const RunFolder& folder) {
  auto file =
      std::make_unique<TableFile>(folder.path() / file_names::observables,
                                  simulation_.observe().columns.names, simulation_.impl().ranks);
  table_ = file.get();
  const auto write = [this, &table = *file] {
    const Observables observed = simulation_.observe();
    table.append(observed.step, observed.columns.values);
  };
  outputs_.push_back({simulation_.settings().output.log_every, std::move(file), write});
}

void Outputs::open_trajectory(const RunFolder& folder, const std::string& case_text) {
  const Case& settings = simulation_.settings();
  TrajectoryHeader header{.case_text = case_text,
                          .box = settings.box,
                          .rows = particle_rows(settings),
                          .planned_frames = planned_frames(settings.output.trajectory_every),
                          .shear_offset = offsets_of(*simulation_.impl().engine)};
  for (const ParticleType& type : settings.types) {
    header.type_names.push_back(type.name);
    header.type_masses.push_back(*type.mass);
  }
  for (const BondSettings& bond : settings.bonds) header.bond_names.push_back(bond.name);

  Engine& engine = *simulation_.impl().engine;
  auto file = std::make_unique<TrajectoryFile>(
      folder.path() / file_names::trajectory, header, [&] { return engine.save_particles(); },
      simulation_.impl().ranks);
  const auto write = [this, &trajectory = *file, spare = ParticleFrame{}]() mutable {
    spare = trajectory.append(simulation_.step(), time(), simulation_.particles(std::move(spare)));
  };
  // The trajectory comes first, as Open MPI refuses to sync any file while a write to another is
  // under way.
  outputs_.insert(outputs_.begin(), {settings.output.trajectory_every, std::move(file), write});
}

void Outputs::open_bodies(const RunFolder& folder, const std::string& case_text) {
  const Case& settings = simulation_.settings();
  Engine& engine = *simulation_.impl().engine;
  TrajectoryHeader header{.case_text = case_text,
                          .box = settings.box,
                          .rows = Rows::bodies,
                          .planned_frames = planned_frames(settings.output.bodies_every),
                          .shear_offset = offsets_of(engine)};
  for (const ParticleSource& source : settings.particles) header.type_names.push_back(source.name);
  LocalSnapshot rows;
  for (const BodyState& body :
       simulation_.impl().ranks.rank() == 0 ? engine.body_states() : std::vector<BodyState>{}) {
    rows.particles.push_back({.id = std::ssize(rows.particles) + 1, .type = body.source});
    header.masses.push_back(body.mass * engine.model.units.mass);
  }

  auto file = std::make_unique<TrajectoryFile>(
      folder.path() / file_names::bodies, header, [&] { return rows; }, simulation_.impl().ranks);
  const auto write = [this, &bodies = *file] {
    bodies.append(simulation_.step(), time(), simulation_.bodies());
  };
  outputs_.push_back({settings.output.bodies_every, std::move(file), write});
}

void Outputs::open_fields(const RunFolder& folder, const std::string& case_text) {
  const std::int64_t period = simulation_.settings().output.fields_every;
  auto file = std::make_unique<FieldsFile>(folder.path() / file_names::fields,
                                           *field_grid(simulation_.settings()), case_text,
                                           planned_frames(period), simulation_.impl().ranks);
  const auto write = [this, &fields = *file] {
    fields.append(simulation_.step(), time(), simulation_.fluid_block(),
                  [&](const Region& part) { return simulation_.fluid(part); });
  };
  outputs_.push_back({period, std::move(file), write});
}

void Outputs::write_due() {
  const std::int64_t step = simulation_.step();
  for (const Output& output : outputs_) {
    if (step % output.period == 0 && step > output.file->last_step()) output.write();
  }
}

std::int64_t Outputs::next_step(std::int64_t step) const {
  std::int64_t next = never;
  for (const Output& output : outputs_) {
    next = std::min(next, every(output.period)(step));
  }
  return next;
}

void Outputs::each(void (ResultFile::*action)()) {
  for (const Output& output : outputs_) std::invoke(action, *output.file);
}

void Outputs::salvage() {
  for (const Output& output : outputs_) {
    try {
      output.file->close();
    } catch (const RunError&) {
      // The file's journal stays, and the next run repairs it. The first failure is the one to
      // report.
    }
  }
}

}  // namespace seston
