// A run's folder: who may use it, and the checkpoints in it.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "src/run/folder_lock.hpp"
#include "src/run/log.hpp"

namespace seston {

/// All calls that look at files are collective. Nothing is made or changed before claim().
class RunFolder {
 public:
  /// Takes the lock of a folder that a run has used before. Throws RunError if another run has it.
  RunFolder(const std::filesystem::path& path, const Communicator& ranks, Log& log);

  /// Once the folder is locked, this path follows it if it is renamed.
  const FilePath& path() const { return path_; }
  bool has(std::string_view name) const;

  /// The checkpoints that exist, newest first.
  std::vector<FilePath> checkpoints() const;

  /// Whether a new start would lose anything. What a run left before its first checkpoint does not
  /// count.
  bool holds_results() const;

  /// Whether `file` is one of those that start_over() removes.
  bool is_result(const FilePath& file) const;

  /// Makes the folder if need be, and locks it for as long as this object and the process live.
  void claim();

  /// Removes all results, for a run that starts at step 0.
  void start_over();

  /// Removes what a killed run may have left, for a run that resumes.
  void tidy();

  /// Makes a draft the checkpoint, and the checkpoint the previous one.
  void adopt_checkpoint(const FilePath& draft);

  /// Whether `seston stop` has asked the run to stop. Also locks the folder again if the lock's
  /// file has been removed, as a purge of old files would.
  bool stop_is_requested();

  /// Throws RunError if the folder has been removed.
  void require_present() const;

  /// The folder's path or, if it has been moved, words that say so.
  std::string describe() const;

 private:
  void lock();
  std::vector<FilePath> results() const;  ///< Not collective.

  FilePath path_;
  Communicator ranks_;
  Log& log_;
  std::unique_ptr<FolderLock> lock_;
};

}  // namespace seston
