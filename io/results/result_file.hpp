// What a run needs of every file that it appends to.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace seston {

/// All calls are collective, and throw RunError.
class ResultFile {
 public:
  virtual ~ResultFile() = default;

  /// The step of the last record, or -1.
  virtual std::int64_t last_step() const = 0;

  /// Lets other programs see all records so far.
  virtual void publish() = 0;

  /// Publishes the records, and waits until they are safe on the disk.
  virtual void commit() = 0;

  /// Commits the records, and leaves a finished file.
  virtual void close() = 0;

  /// Called on rank 0 when the file had to be restored, after another program replaced it.
  std::function<void(const std::string&)> warn = [](const std::string& /*text*/) {};
};

}  // namespace seston
