// Connects the engine to each result file.
#include "src/run/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "decomposition/communicator.hpp"
#include "io/results/fields_file.hpp"
#include "io/results/trajectory_file.hpp"
#include "src/engine/lees_edwards.hpp"
#include "src/run/case_copy.hpp"
#include "src/run/columns.hpp"
#include "src/run/field_grid.hpp"
#include "src/run/file_names.hpp"

namespace seston {
namespace {

/// The shear's offset at any step, or nothing without shear.
std::function<double(std::int64_t)> offsets_of(const Engine& engine) {
  if (!engine.model().shear_velocity) return {};
  return [lees_edwards = LeesEdwards(engine.model(), engine.clock().first_offset),
          length = engine.units().length](std::int64_t step) {
    return lees_edwards.unwrapping(step).slide * length;
  };
}

}  // namespace

Outputs::Outputs(System& system, RunFolder& folder, Log& log) : system_(system) {
  const OutputSettings& wanted = system.settings().output;
  const std::string case_text = seston::case_text(system.record());
  if (wanted.fields_every > 0) {
    if (system.settings().fluid)
      open_fields(folder, case_text);
    else
      log.say("Note: there is no fluid, so output.fields_every writes nothing.");
  }
  if (wanted.bodies_every > 0) {
    if (!system.engine().bodies().empty())
      open_bodies(folder, case_text);
    else
      log.say("Note: there are no rigid bodies, so output.bodies_every writes nothing.");
  }
  if (wanted.trajectory_every > 0) {
    if (system.record().resolved.particle_count > 0)
      open_trajectory(folder, case_text);
    else
      log.say("Note: there are no particles, so output.trajectory_every writes nothing.");
  }
  if (wanted.correlations_every > 0 && system.record().resolved.particle_count == 0)
    log.say("Note: there are no particles, so output.correlations_every writes nothing.");
  if (wanted.chain_sizes && system.record().resolved.group_counts[bond_kind] == 0)
    log.say("Note: there are no bonds, so output.chain_sizes writes nothing.");
  if (wanted.log_every > 0) open_observables(folder);
  for (const Output& output : outputs_) {
    output.file->warn = [&log](const std::string& text) { log.say(text); };
  }
  system.ranks().on_first_rank([&] { write_case_copy(folder.path(), system.record()); });
}

std::string Outputs::last_row() const { return table_ != nullptr ? table_->last_row() : ""; }

hsize_t Outputs::planned_frames(std::int64_t every) const {
  return system_.settings().run.steps / every + 1;
}

double Outputs::time() const {
  return static_cast<double>(system_.engine().step()) * system_.settings().run.dt;
}

void Outputs::open_observables(const RunFolder& folder) {
  Measurements& measured = system_.measurements();
  auto file = std::make_unique<TableFile>(folder.path() / file_names::observables,
                                          row_of(measured.observe()).names, system_.ranks());
  table_ = file.get();
  const auto write = [&measured, &table = *file] {
    const Observables observed = measured.observe();
    table.append(observed.step, row_of(observed).values);
  };
  outputs_.push_back({system_.settings().output.log_every, std::move(file), write});
}

void Outputs::open_trajectory(const RunFolder& folder, const std::string& case_text) {
  const Case& settings = system_.settings();
  TrajectoryHeader header{.case_text = case_text,
                          .box = settings.box,
                          .rows = particle_rows(settings),
                          .planned_frames = planned_frames(settings.output.trajectory_every),
                          .shear_offset = offsets_of(system_.engine())};
  for (const ParticleType& type : settings.types) {
    header.type_names.push_back(type.name);
    header.type_masses.push_back(*type.mass);
  }
  for (const BondSettings& bond : settings.bonds) header.bond_names.push_back(bond.name);

  Engine& engine = system_.engine();
  auto file = std::make_unique<TrajectoryFile>(
      folder.path() / file_names::trajectory, header, [&] { return engine.save_particles(); },
      system_.ranks());
  const auto write = [this, &engine, &trajectory = *file, spare = ParticleFrame{}]() mutable {
    spare = trajectory.append(engine.step(), time(), engine.particle_frame(std::move(spare)));
  };
  // First, as Open MPI refuses to sync any file while a write to another is under way.
  outputs_.insert(outputs_.begin(), {settings.output.trajectory_every, std::move(file), write});
}

void Outputs::open_bodies(const RunFolder& folder, const std::string& case_text) {
  const Case& settings = system_.settings();
  Engine& engine = system_.engine();
  TrajectoryHeader header{.case_text = case_text,
                          .box = settings.box,
                          .rows = Rows::bodies,
                          .planned_frames = planned_frames(settings.output.bodies_every),
                          .shear_offset = offsets_of(engine)};
  for (const ParticleSource& source : settings.particles) header.type_names.push_back(source.name);
  LocalSnapshot rows;
  for (const BodyState& body :
       system_.ranks().rank() == 0 ? engine.bodies() : std::vector<BodyState>{}) {
    rows.particles.push_back({.id = std::ssize(rows.particles) + 1, .type = body.source});
    header.masses.push_back(body.mass * engine.units().mass);
  }

  auto file = std::make_unique<TrajectoryFile>(
      folder.path() / file_names::bodies, header, [&] { return rows; }, system_.ranks());
  const auto write = [this, &engine, &bodies = *file] {
    bodies.append(engine.step(), time(), engine.body_frame());
  };
  outputs_.push_back({settings.output.bodies_every, std::move(file), write});
}

void Outputs::open_fields(const RunFolder& folder, const std::string& case_text) {
  const std::int64_t every = system_.settings().output.fields_every;
  auto file = std::make_unique<FieldsFile>(folder.path() / file_names::fields,
                                           *field_grid(system_.settings()), case_text,
                                           planned_frames(every), system_.ranks());
  const auto write = [this, &engine = system_.engine(), &fields = *file] {
    fields.append(engine.step(), time(), engine.fluid_region(),
                  [&](const Region& part) { return engine.fluid_frame(part); });
  };
  outputs_.push_back({every, std::move(file), write});
}

void Outputs::write_due() {
  const std::int64_t step = system_.engine().step();
  for (const Output& output : outputs_) {
    if (step % output.every == 0 && step > output.file->last_step()) output.write();
  }
}

std::int64_t Outputs::next_step() const {
  std::int64_t next = std::numeric_limits<std::int64_t>::max();
  for (const Output& output : outputs_) {
    next = std::min(next, next_multiple(system_.engine().step(), output.every));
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
      // Its journal stays, and the next run repairs it. The first failure is the one to report.
    }
  }
}

}  // namespace seston
