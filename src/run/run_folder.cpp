// Every change to the folder is ordered so that a kill at any moment leaves it usable.
#include "src/run/run_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "decomposition/communicator.hpp"
#include "io/results/file_names.hpp"
#include "io/results/journal.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

namespace names = file_names;

/// In the order of removal. Checkpoints go first, so that none outlives its output.
constexpr std::array result_names{names::previous_checkpoint, names::checkpoint, names::observables,
                                  names::trajectory,          names::bodies,     names::fields,
                                  names::correlations,        names::profile};

bool is_damaged_name(const std::string& name) {
  return std::regex_match(name, std::regex(R"(checkpoint\.damaged-[0-9]+\.h5)"));
}

std::vector<FilePath> files_in(const FilePath& folder, bool (*has_name)(const std::string&)) {
  std::vector<FilePath> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.actual(), error)) {
    const std::string name = entry.path().filename().string();
    if (has_name(name)) found.push_back(folder / name);
  }
  return found;
}

void remove_drafts(const FilePath& folder) {
  for (const FilePath& file : files_in(folder, is_draft_name)) remove_file(file);
}

}  // namespace

RunFolder::RunFolder(const std::filesystem::path& path, const Communicator& ranks, Log& log)
    : path_(path), ranks_(ranks), log_(log) {
  ranks.on_first_rank([&] {
    refresh_names(path);
    std::error_code error;
    if (path.empty() || (is_present(path) && !is_directory(path, error))) {
      throw InputError(fmt::format("--output: \"{}\" is not a folder", path.string()));
    }
  });
  if (has(names::lock)) lock();
}

bool RunFolder::has(std::string_view name) const {
  return ranks_.on_first_rank([&] { return is_present(path_ / name); });
}

std::vector<FilePath> RunFolder::checkpoints() const {
  std::vector<FilePath> found;
  for (const std::string_view name : {names::checkpoint, names::previous_checkpoint}) {
    if (has(name)) found.push_back(path_ / name);
  }
  return found;
}

std::vector<FilePath> RunFolder::results() const {
  std::vector<FilePath> found;
  for (const std::string_view name : result_names) {
    if (is_present(path_ / name)) found.push_back(path_ / name);
  }
  for (const FilePath& file : files_in(path_, is_damaged_name)) found.push_back(file);
  return found;
}

bool RunFolder::is_result(const FilePath& file) const {
  return ranks_.on_first_rank([&] {
    return std::ranges::any_of(results(), [&](const FilePath& result) {
      std::error_code absent;
      return equivalent(result.actual(), file.actual(), absent);
    });
  });
}

bool RunFolder::holds_results() const {
  return !checkpoints().empty() ||
         (!has(names::starting) && ranks_.on_first_rank([&] { return !results().empty(); }));
}

void RunFolder::lock() {
  lock_ = std::make_unique<FolderLock>(path_, ranks_);
  path_ = lock_->folder();
  if (lock_->is_effective()) return;
  log_.say(fmt::format(
      "Warning: the file system of {} has no locks, so nothing keeps a second run out of it.",
      path_.string()));
}

void RunFolder::claim() {
  if (lock_) return;
  ranks_.on_first_rank([&] {
    std::error_code error;
    create_directories(path_.actual(), error);
    if (error) throw RunError(fmt::format("cannot make {}: {}", path_.string(), error.message()));
  });
  if (has(names::lock)) {
    throw RunError(
        fmt::format("{} was taken by another run while this one was setting up.", path_.string()));
  }
  lock();
}

void RunFolder::start_over() {
  ranks_.on_first_rank([&] {
    PlainFile(path_ / names::starting, PlainFile::Mode::update).sync();
    for (const auto& file : results()) {
      remove_file(file);
      remove_file(journal_of(file));
    }
    remove_drafts(path_);
  });
}

void RunFolder::tidy() {
  ranks_.on_first_rank([&] {
    remove_file(path_ / names::starting);
    remove_drafts(path_);
  });
}

void RunFolder::adopt_checkpoint(const FilePath& draft) {
  ranks_.on_first_rank([&] {
    const auto current = path_ / names::checkpoint;
    const auto previous = path_ / names::previous_checkpoint;
    if (is_present(current)) {
      // A hard link, unlike a rename, leaves a checkpoint.h5 in place at every moment.
      remove_file(previous);
      std::error_code no_links;
      create_hard_link(current.actual(), previous.actual(), no_links);
      if (no_links) rename_file(current, previous);
    }
    rename_file(draft, current);
    remove_file(path_ / names::starting);
  });
}

bool RunFolder::stop_is_requested() {
  if (!lock_) return false;
  // The request stays until the next run, and tells a job script why this one has stopped.
  if (ranks_.on_first_rank([&] { return lock_->stop_is_requested(); })) return true;
  if (!ranks_.on_first_rank([&] { return lock_->is_in_place(); })) lock();
  return false;
}

void RunFolder::require_present() const {
  ranks_.on_first_rank([&] {
    std::error_code error;
    if (hard_link_count(path_.actual(), error) > 0 && !error) return;
    throw RunError(fmt::format("{} was removed while the run was writing to it.", path_.string()));
  });
}

std::string RunFolder::describe() const {
  const bool has_moved = ranks_.on_first_rank([&] { return path_.has_moved(); });
  return (has_moved ? "the folder that was moved from " : "") + path_.string();
}

}  // namespace seston
