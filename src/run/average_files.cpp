#include "src/run/average_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "decomposition/communicator.hpp"
#include "io/results/csv.hpp"
#include "io/results/file_names.hpp"
#include "src/analysis/measurements.hpp"
#include "src/run/columns.hpp"

namespace seston {
namespace {

template <class Entry>
void write_table(const FilePath& path, const std::vector<Entry>& entries, const Case& settings) {
  if (entries.empty()) return;
  std::string text = csv_header(row_of(entries.front(), settings).names) + '\n';
  for (const Entry& entry : entries)
    text += fmt::format("{}\n", fmt::join(row_of(entry, settings).values, ","));
  replace_text(path, text);
}

}  // namespace

void write_averages(Simulation& simulation, const RunFolder& folder) {
  simulation.impl().ranks.on_first_rank([&] {
    write_table(folder.path() / file_names::correlations, simulation.correlations(),
                simulation.settings());
    write_table(folder.path() / file_names::profile, simulation.profile(), simulation.settings());
  });
}

void require_averages_kept(const Case& given, const OutputSettings& before,
                           const RunFolder& folder) {
  const auto refuse_if_there = [&](std::string_view file, std::string_view key,
                                   std::string_view keys) {
    if (!folder.has(file)) return;
    throw given.error(
        key, fmt::format("{} holds an average that cannot go on, as {} is not what it was in the "
                         "last run. Set them as they were, or move that file away to begin a new "
                         "average.",
                         (folder.path() / file).string(), keys));
  };
  const OutputSettings& now = given.output;
  if (now.correlations_every > 0 && !correlations_go_on(before, now)) {
    refuse_if_there(file_names::correlations, "output.correlations_every",
                    "correlations_every or averages_from");
  }
  if (now.profile_every > 0 && !profile_goes_on(before, now)) {
    refuse_if_there(file_names::profile, "output.profile_every",
                    "profile_every, profile_axis, profile_bins or averages_from");
  }
}

}  // namespace seston
