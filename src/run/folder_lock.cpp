// POSIX record locks on an empty file, which work across the nodes of NFS, Lustre and GPFS.
#include "src/run/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <thread>

#include "decomposition/communicator.hpp"
#include "io/results/file_names.hpp"
#include "io/shared_files.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

enum class Locking { done, refused, unsupported };

Locking set_lock(const PlainFile& file, short type, int command = F_SETLK) {
  struct flock whole {};
  whole.l_type = type;
  if (fcntl(file.descriptor(), command, &whole) == 0) return Locking::done;
  return errno == EAGAIN || errno == EACCES ? Locking::refused : Locking::unsupported;
}

/// Retries for a moment, since the ranks of a killed run may still be ending.
Locking wait_for_sole_lock(const PlainFile& file) {
  for (int attempt = 0; attempt < 30 && set_lock(file, F_WRLCK) == Locking::refused; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return set_lock(file, F_WRLCK);
}

/// Checks that all ranks share the folder, by creating a file that each must see.
void require_shared_folder(const FilePath& folder, const Communicator& ranks) {
  if (ranks.size() == 1) return;
  with_draft(folder / file_names::lock, ranks, [&](const FilePath& draft) {
    ranks.on_first_rank([&] { PlainFile(draft, PlainFile::Mode::update).sync(); });
    require_shared(draft, ranks);
  });
}

}  // namespace

FolderLock::FolderLock(const FilePath& folder, const Communicator& ranks) : folder_(folder) {
  const auto open_file = [&]() -> PlainFile& {
    folder_ = FilePath::open_folder(folder);
    return file_.emplace(folder_ / file_names::lock, PlainFile::Mode::update);
  };
  const Locking locking = ranks.on_first_rank([&] {
    const Locking sole = wait_for_sole_lock(open_file());
    if (sole == Locking::refused) return sole;
    remove_file(folder_ / file_names::stop);  // It was meant for an earlier run.
    return sole == Locking::done ? set_lock(*file_, F_RDLCK) : sole;
  });
  if (locking == Locking::refused) {
    throw RunError(fmt::format(
        "{} is in use by another run. Wait for that to end, or choose another --output.",
        folder.string()));
  }
  is_effective_ = locking == Locking::done;
  require_shared_folder(folder_, ranks);
  ranks.collectively([&] {
    if (!file_) set_lock(open_file(), F_RDLCK);
  });
}

bool FolderLock::is_in_place() const { return file_->is_at(folder_ / file_names::lock); }

bool FolderLock::stop_is_requested() const {
  refresh_names(folder_.actual());
  return is_present(folder_ / file_names::stop);
}

bool request_stop(const FilePath& folder) {
  refresh_names(folder.actual());
  if (!is_present(folder / file_names::lock)) return false;
  const PlainFile file(folder / file_names::lock, PlainFile::Mode::read);
  // This waits for a run that is taking the lock, and would remove the request.
  if (set_lock(file, F_RDLCK, F_SETLKW) == Locking::done) {
    struct flock holder {};
    holder.l_type = F_WRLCK;
    if (fcntl(file.descriptor(), F_GETLK, &holder) == 0 && holder.l_type == F_UNLCK) return false;
  }
  PlainFile(folder / file_names::stop, PlainFile::Mode::update).sync();
  return true;
}

}  // namespace seston
