// The lock that keeps a second run out of a folder, and the request to stop the run that holds it.
#pragma once

#include <optional>

#include "decomposition/communicator.hpp"
#include "io/plain_file.hpp"

namespace seston {

/// Every rank holds a shared lock, so the folder stays locked for as long as any of them could
/// write. The operating system releases a lock when its process ends.
class FolderLock {
 public:
  /// Collective. Throws RunError if another run has the lock, or if the ranks do not share
  /// `folder`.
  FolderLock(const FilePath& folder, const Communicator& ranks);

  /// The folder, open on every rank.
  const FilePath& folder() const { return folder_; }

  /// False on a file system without locks.
  bool is_effective() const { return is_effective_; }

  /// Whether the lock's file is still in the folder. Local.
  bool is_in_place() const;

  /// Whether request_stop was called since the lock was taken. Local.
  bool stop_is_requested() const;

 private:
  FilePath folder_;
  std::optional<PlainFile> file_;
  bool is_effective_ = false;
};

/// Asks the run in `folder` to stop. Returns false if there is none. Throws RunError.
bool request_stop(const FilePath& folder);

}  // namespace seston
