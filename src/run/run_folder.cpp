// Every change to the folder is ordered so that a kill at any moment leaves it usable.
#include "src/run/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <thread>

#include "io/hdf5/file.hpp"
#include "io/ranks.hpp"
#include "io/results/journal.hpp"
#include "seston/error.hpp"
#include "seston/version.hpp"
#include "src/run/file_names.hpp"

namespace seston {
namespace {

namespace names = file_names;
using std::filesystem::path;

/// In the order of removal: while a checkpoint exists, the output that leads up to it does.
constexpr std::array result_names{names::previous_checkpoint, names::checkpoint, names::observables,
                                  names::trajectory,          names::bodies,     names::fields,
                                  names::correlations,        names::profile};

enum class Locking { done, refused, unsupported };

Locking set_lock(const PlainFile& file, short type) {
  struct flock whole {};
  whole.l_type = type;
  if (fcntl(file.descriptor(), F_SETLK, &whole) == 0) return Locking::done;
  return errno == EAGAIN || errno == EACCES ? Locking::refused : Locking::unsupported;
}

/// The ranks of a run that was just killed get a moment to end.
Locking wait_for_sole_lock(const PlainFile& file) {
  for (int attempt = 0; attempt < 30 && set_lock(file, F_WRLCK) == Locking::refused; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return set_lock(file, F_WRLCK);
}

std::string damaged_name(int number) {
  return fmt::format("{}{}.h5", names::damaged_prefix, number);
}

std::vector<path> files_named(const path& folder, std::string_view prefix) {
  std::vector<path> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry);
  }
  return found;
}

/// Our drafts, and the files that Open MPI makes beside each one that it opens.
void remove_leftovers(const path& folder) {
  for (const std::string_view name : result_names) {
    for (const path& file : files_named(folder, name)) {
      const path ending = file.extension();
      if (ending == ".tmp" || ending == ".lock" || file.stem().extension() == ".locktest") {
        remove_file(file);
      }
    }
  }
}

}  // namespace

RunFolder::RunFolder(std::filesystem::path path, MPI_Comm ranks, Log& log)
    : path_(std::move(path)), ranks_(ranks), log_(log) {
  on_first_rank(ranks, [&] {
    std::error_code error;
    if (path_.empty() || (is_present(path_) && !is_directory(path_, error))) {
      throw InputError(fmt::format("--output: \"{}\" is not a folder", path_.string()));
    }
  });
  hdf5::require_short_path(path_ / names::previous_checkpoint);
  if (has(names::lock)) lock();
}

bool RunFolder::has(std::string_view name) const {
  return on_first_rank(ranks_, [&] { return is_present(path_ / name); });
}

std::vector<path> RunFolder::checkpoints() const {
  std::vector<std::filesystem::path> found;
  for (const std::string_view name : {names::checkpoint, names::previous_checkpoint}) {
    if (has(name)) found.push_back(path_ / name);
  }
  return found;
}

std::vector<path> RunFolder::results() const {
  std::vector<std::filesystem::path> found;
  for (const std::string_view name : result_names) {
    if (is_present(path_ / name)) found.push_back(path_ / name);
  }
  for (const auto& file : files_named(path_, names::damaged_prefix)) found.push_back(file);
  return found;
}

bool RunFolder::holds_results() const {
  return !checkpoints().empty() ||
         (!has(names::starting) && on_first_rank(ranks_, [&] { return !results().empty(); }));
}

void RunFolder::lock() {
  // The system drops a lock when its process ends. Every rank holds a share of it, so the folder
  // stays locked for as long as any of them could write.
  const Locking locking = on_first_rank(ranks_, [&] {
    const Locking sole =
        wait_for_sole_lock(lock_.emplace(path_ / names::lock, PlainFile::Mode::update));
    return sole == Locking::done ? set_lock(*lock_, F_RDLCK) : sole;
  });
  if (locking == Locking::refused) {
    throw RunError(fmt::format(
        "{} is in use by another run. Wait for that to end, or choose another --output.",
        path_.string()));
  }
  if (locking == Locking::unsupported) {
    log_.say(fmt::format(
        "Warning: the file system of {} has no locks, so nothing keeps a second run out of it.",
        path_.string()));
  }
  collectively(ranks_, [&] {
    if (!lock_) set_lock(lock_.emplace(path_ / names::lock, PlainFile::Mode::update), F_RDLCK);
  });
}

void RunFolder::claim() {
  if (lock_) return;
  on_first_rank(ranks_, [&] {
    std::error_code error;
    create_directories(path_, error);
    if (error) throw RunError(fmt::format("cannot make {}: {}", path_.string(), error.message()));
  });
  if (has(names::lock)) {
    throw RunError(
        fmt::format("{} was taken by another run while this one was setting up.", path_.string()));
  }
  lock();
}

void RunFolder::start_over() {
  on_first_rank(ranks_, [&] {
    PlainFile(path_ / names::starting, PlainFile::Mode::update).sync();
    for (const auto& file : results()) {
      remove_file(file);
      remove_file(journal_of(file));
    }
    remove_leftovers(path_);
  });
}

void RunFolder::tidy() {
  on_first_rank(ranks_, [&] {
    remove_file(path_ / names::starting);
    remove_leftovers(path_);
  });
}

std::string RunFolder::set_aside(const std::filesystem::path& checkpoint) {
  int number = 1;
  while (has(damaged_name(number))) ++number;
  on_first_rank(ranks_, [&] { rename_file(checkpoint, path_ / damaged_name(number)); });
  return damaged_name(number);
}

void RunFolder::record_case(std::string_view text) {
  on_first_rank(ranks_, [&] {
    const std::string mark = "# The case of this run, as written by Seston ";
    std::string first_line;
    std::getline(std::ifstream(path_ / names::case_copy), first_line);
    const bool is_ours = !is_present(path_ / names::case_copy) || first_line.starts_with(mark);
    replace_text(path_ / (is_ours ? names::case_copy : names::other_case_copy),
                 fmt::format("{}{}\n\n{}", mark, version(), text));
  });
}

path RunFolder::checkpoint_draft() const { return draft_of(path_ / names::checkpoint); }

void RunFolder::adopt_draft() {
  on_first_rank(ranks_, [&] {
    const auto current = path_ / names::checkpoint;
    const auto previous = path_ / names::previous_checkpoint;
    if (is_present(current)) {
      // With a second name in place of a new one, there is a checkpoint.h5 at every moment.
      remove_file(previous);
      std::error_code no_links;
      create_hard_link(current, previous, no_links);
      if (no_links) rename_file(current, previous);
    }
    rename_file(checkpoint_draft(), current);
    remove_file(path_ / names::starting);
  });
}

}  // namespace seston
