// Files that ranks on several nodes use together. All calls are collective, and throw RunError.
#pragma once

#include <functional>

#include "decomposition/communicator.hpp"
#include "io/plain_file.hpp"

namespace seston {

/// Throws unless all ranks find the same existing file at `path`.
void require_shared(const FilePath& path, const Communicator& ranks);

/// Calls `use` with a new name for a draft of `path`, and removes any file that is left under it.
void with_draft(const FilePath& path, const Communicator& ranks,
                const std::function<void(const FilePath& draft)>& use);

/// Gives `path` the file that `write` makes under a draft's name, or else leaves it as it was.
void replace_together(const FilePath& path, const Communicator& ranks,
                      const std::function<void(const FilePath& draft)>& write);

}  // namespace seston
