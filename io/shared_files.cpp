#include "io/shared_files.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/checksum.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

/// Tells files apart by their size and first bytes. Not all file systems give a file the same
/// inode number on every node.
std::uint64_t mark_of(const FilePath& path) {
  const PlainFile file(path, PlainFile::Mode::read);
  std::string head(4096, '\0');
  file.read(0, std::as_writable_bytes(std::span(head)));
  return checksum(head) + file.size();
}

}  // namespace

void require_shared(const FilePath& path, const Communicator& ranks) {
  const std::uint64_t mark = ranks.on_first_rank([&] {
    refresh_names(path.folder().actual());
    return mark_of(path);
  });
  ranks.collectively([&] {
    if (ranks.rank() == 0) return;
    refresh_names(path.folder().actual());
    if (is_present(path) && mark_of(path) == mark) return;
    throw RunError(fmt::format(
        "rank {} does not find the files of rank 0 in {}. Choose a folder that all nodes "
        "share.",
        ranks.rank(), path.folder().string()));
  });
}

void with_draft(const FilePath& path, const Communicator& ranks,
                const std::function<void(const FilePath& draft)>& use) {
  const FilePath draft = path.stand_in(ranks.on_first_rank([&] { return draft_of(path).name(); }));
  const auto discard = [&] {
    std::error_code ignored;
    if (ranks.rank() == 0) remove(draft.actual(), ignored);
  };
  try {
    use(draft);
  } catch (const RunError&) {
    discard();
    throw;
  }
  discard();
}

void replace_together(const FilePath& path, const Communicator& ranks,
                      const std::function<void(const FilePath& draft)>& write) {
  with_draft(path, ranks, [&](const FilePath& draft) {
    write(draft);
    ranks.on_first_rank([&] { rename_file(draft, path); });
  });
}

}  // namespace seston
