#include "src/run/truncate.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/results/fields_file.hpp"
#include "io/results/table_file.hpp"
#include "io/results/trajectory_file.hpp"
#include "src/run/case_copy.hpp"

#include "io/results/file_names.hpp"
#include "src/analysis/field_grid.hpp"

namespace seston {
namespace {

InputError foreign(const FilePath& path, const Checkpoint& checkpoint, const std::string& reason) {
  return InputError{fmt::format(
      "{} belongs to another run than {} ({}). Move one of them away, or give the checkpoint a "
      "folder of its own.",
      path.string(), checkpoint.archive.path().string(), reason)};
}

/// A CSV file does not store its case, so the folder's copy of the case is compared.
void require_own_tables(const RunFolder& folder, const Checkpoint& checkpoint) {
  checkpoint.archive.ranks().on_first_rank([&] {
    const auto reason = folder_difference(folder.path(), checkpoint.record);
    for (const auto name :
         {file_names::observables, file_names::correlations, file_names::profile}) {
      const FilePath path = folder.path() / name;
      if (reason && is_present(path)) throw foreign(path, checkpoint, *reason);
    }
  });
}

void check_observables(const RunFolder& folder, const Checkpoint& checkpoint,
                       Simulation& simulation) {
  if (!folder.has(file_names::observables)) return;
  const OutputSettings& before = checkpoint.record.given.output;
  const OutputSettings& now = simulation.settings().output;
  const std::int64_t step = checkpoint.clock.step;
  TableExpectation expected{
      .may_lack_columns = before.pressure == now.pressure &&
                          before.chain_sizes == now.chain_sizes &&
                          before.observables == now.observables,
      .first_new_step = now.log_every > 0 && step % now.log_every == 0 ? step : step + 1,
      .known_row = checkpoint.last_row};
  if (now.log_every > 0) expected.columns = simulation.observe().columns.names;
  TableFile::check(folder.path() / file_names::observables, expected, simulation.impl().ranks);
}

void check_field_grid(const RunFolder& folder, Simulation& simulation) {
  const FilePath path = folder.path() / file_names::fields;
  const std::optional<FieldGrid> grid = field_grid(simulation.settings());
  if (!grid || !folder.has(file_names::fields) ||
      FieldsFile::holds(path, *grid, simulation.impl().ranks))
    return;
  throw simulation.settings().error(
      "output.fields_stride",
      fmt::format("{} holds other nodes than this stride and these slices select. Set them as "
                  "they were, or move that file away to go on in a new one.",
                  path.string()));
}

}  // namespace

void require_own_results(const RunFolder& folder, const Checkpoint& checkpoint,
                         Simulation& simulation) {
  require_own_tables(folder, checkpoint);
  check_observables(folder, checkpoint, simulation);
  for (const auto name : {file_names::trajectory, file_names::bodies, file_names::fields}) {
    if (!folder.has(name)) continue;
    const FilePath path = folder.path() / name;
    const std::string text = SeriesFile::case_of(path, simulation.impl().ranks);
    if (const auto reason = difference_from_run(text, checkpoint.record))
      throw foreign(path, checkpoint, *reason);
  }
  check_field_grid(folder, simulation);
}

void truncate_results(const RunFolder& folder, const Checkpoint& checkpoint, Log& log) {
  const std::int64_t step = checkpoint.clock.step;
  const Case& settings = checkpoint.record.given;
  Communicator ranks = checkpoint.archive.ranks();
  const auto cut = [&](std::string_view name, std::int64_t period,
                       const std::optional<SeriesLayout>& series) {
    if (!folder.has(name)) return;
    const FilePath path = folder.path() / name;
    const std::int64_t last = series ? SeriesFile::truncate(path, *series, step, ranks)
                                     : TableFile::truncate(path, step, checkpoint.last_row, ranks);
    // The resumed run writes the record of `step` itself.
    const std::int64_t first_missing = last < 0 ? 0 : every(period)(last);
    if (period == 0 || first_missing >= step) return;
    log.say(fmt::format(
        "Warning: {} lacks its records from step {} up to the checkpoint at step {}, and will have "
        "a gap there. Unless it was begun anew or its interval was changed, it has lost its end.",
        path.string(), first_missing, step));
  };
  const OutputSettings& intervals = settings.output;
  cut(file_names::fields, intervals.fields_every, FieldsFile::layout());
  cut(file_names::trajectory, intervals.trajectory_every,
      TrajectoryFile::layout(particle_rows(settings), settings.shear.has_value()));
  cut(file_names::bodies, intervals.bodies_every,
      TrajectoryFile::layout(Rows::bodies, settings.shear.has_value()));
  cut(file_names::observables, intervals.log_every, std::nullopt);
}

}  // namespace seston
