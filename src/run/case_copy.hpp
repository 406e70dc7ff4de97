// The copies of the case by which a run's files say which run they belong to.
#pragma once

#include <optional>
#include <string>

#include "io/file_path.hpp"
#include "src/simulation/checkpoint.hpp"

namespace seston {

/// The case as a result file holds it.
std::string case_text(const RunRecord& record);

/// Says how the case text of a result file differs from the run in `record`, if it does.
std::optional<std::string> difference_from_run(const std::string& text, const RunRecord& record);

/// Writes a copy of the case into the run's folder. It never replaces the file that the case was
/// read from, nor one that the user wrote or edited. Local.
void write_case_copy(const FilePath& folder, const RunRecord& record);

/// The same as difference_from_run, for the folder's copy of the case if it has one. Local.
std::optional<std::string> folder_difference(const FilePath& folder, const RunRecord& record);

}  // namespace seston
