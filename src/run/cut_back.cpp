#include "src/run/cut_back.hpp"

#include <fmt/format.h>

#include "io/results/fields_file.hpp"
#include "io/results/table_file.hpp"
#include "io/results/trajectory_file.hpp"
#include "src/measure/measurements.hpp"
#include "src/run/file_names.hpp"

namespace seston {

void cut_back_results(const RunFolder& folder, std::int64_t step, const Case& settings,
                      MPI_Comm ranks, Log& log) {
  const auto cut = [&](std::string_view name, std::int64_t every,
                       const std::optional<SeriesLayout>& series) {
    if (!folder.has(name)) return;
    const std::filesystem::path path = folder.path() / name;
    const std::int64_t last = series ? SeriesFile::cut_back(path, *series, step, ranks)
                                     : TableFile::cut_back(path, step, ranks);
    // The resumed run writes the record of `step` itself.
    const std::int64_t first_missing = last < 0 ? 0 : next_multiple(last, every);
    if (every == 0 || first_missing >= step) return;
    log.say(fmt::format(
        "Warning: {} lacks its records from step {} up to the checkpoint at step {}, and will have "
        "a gap there. Unless it was begun anew or its interval was changed, it has lost its end.",
        path.string(), first_missing, step));
  };
  const OutputSettings& intervals = settings.output;
  cut(file_names::fields, intervals.fields_every, FieldsFile::layout());
  cut(file_names::trajectory, intervals.trajectory_every,
      TrajectoryFile::layout(particle_rows(settings)));
  cut(file_names::bodies, intervals.bodies_every, TrajectoryFile::layout(Rows::bodies));
  cut(file_names::observables, intervals.log_every, std::nullopt);
}

}  // namespace seston
