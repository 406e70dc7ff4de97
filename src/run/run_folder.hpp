// A run's folder: who may use it, and the checkpoints in it.
#pragma once

#include <mpi.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/plain_file.hpp"
#include "src/run/log.hpp"

namespace seston {

/// All calls that look at files are collective. Nothing is made or changed before claim().
class RunFolder {
 public:
  /// Takes the lock of a folder that a run has used before. Throws RunError if another run has it.
  RunFolder(std::filesystem::path path, MPI_Comm ranks, Log& log);

  const std::filesystem::path& path() const { return path_; }
  bool has(std::string_view name) const;

  /// The checkpoints that exist, newest first.
  std::vector<std::filesystem::path> checkpoints() const;

  /// Whether a new start would lose anything. What a run left before its first checkpoint does not
  /// count.
  bool holds_results() const;

  /// Makes the folder if need be, and locks it for as long as this object and the process live.
  void claim();

  /// Removes all results, for a run that starts at step 0.
  void start_over();

  /// Removes what a killed run may have left, for a run that resumes.
  void tidy();

  /// Renames a damaged checkpoint, and returns its new name.
  std::string set_aside(const std::filesystem::path& checkpoint);

  /// Writes the case where the user finds it, but never over a file of the user's.
  void record_case(std::string_view text);

  /// Where the next checkpoint is written.
  std::filesystem::path checkpoint_draft() const;

  /// Makes the draft the checkpoint, and the checkpoint the previous one.
  void adopt_draft();

 private:
  void lock();
  std::vector<std::filesystem::path> results() const;  ///< Not collective.

  std::filesystem::path path_;
  MPI_Comm ranks_;
  Log& log_;
  std::optional<PlainFile> lock_;
};

}  // namespace seston
