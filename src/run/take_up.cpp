// Resuming, starting afresh and starting a stage, with the checks that guard earlier results.
#include "src/run/take_up.hpp"

#include <fmt/format.h>

#include "io/case/case_file.hpp"
#include "io/ranks.hpp"
#include "src/run/average_files.hpp"
#include "src/run/cut_back.hpp"
#include "src/run/file_names.hpp"

namespace seston {
namespace {

void require_same_physics(const Case& given, const Checkpoint& checkpoint) {
  const std::string file = checkpoint.archive.path().string();
  const std::string remedy =
      "Choose another --output (with --from, to carry the state over), or replace these results "
      "with --overwrite.";
  if (const auto difference = physics_difference(checkpoint.record.given, given)) {
    throw given.error(difference->key, fmt::format("is {}, but was {} in {}. {}", difference->given,
                                                   difference->stored, file, remedy));
  }
  const auto& stored = checkpoint.record.file_checksums;
  if (stored.empty()) return;
  for (const auto& [key, sum] : file_checksums(given, checkpoint.archive.ranks())) {
    if (stored.contains(key) && stored.at(key) != sum) {
      throw given.error(key, fmt::format("is not the file that {} began with. {}", file, remedy));
    }
  }
}

void require_same_parent(const std::filesystem::path& from, const Checkpoint& checkpoint) {
  MPI_Comm ranks = checkpoint.archive.ranks();
  const std::uint64_t parent = checkpoint.record.parent;
  const std::filesystem::path file = checkpoint_at(from, ranks);
  const bool is_there = on_first_rank(ranks, [&] { return is_present(file); });
  try {
    if (is_there ? Checkpoint(file, ranks).archive.fingerprint() == parent : parent != 0) return;
  } catch (const DamagedCheckpoint& damage) {
    throw InputError(damage.what());  // It is not the folder's checkpoint that is damaged.
  }
  throw InputError(fmt::format(
      "--from: the run in {} did not begin with {} as it is now. Drop --from to go on with that "
      "run, choose another --output, or replace its results with --overwrite.",
      checkpoint.archive.path().parent_path().string(), from.string()));
}

std::unique_ptr<System> resume_from(const Checkpoint& checkpoint, const Case& given,
                                    const RunOptions& options, const RunFolder& folder) {
  if (options.from) require_same_parent(*options.from, checkpoint);
  require_same_physics(given, checkpoint);
  if (given.run.steps < checkpoint.clock.step) {
    throw given.error(
        "run.steps",
        fmt::format("is {}, but {} is already at step {}. Raise it, choose another --output, or "
                    "replace these results with --overwrite.",
                    given.run.steps, checkpoint.archive.path().string(), checkpoint.clock.step));
  }
  require_averages_kept(given, checkpoint.record.given.output, folder);
  return System::resume(given, checkpoint, options.placement);
}

Beginning resume(const Case& given, const RunOptions& options, RunFolder& folder, MPI_Comm ranks,
                 Log& log) {
  std::string damage;
  std::optional<std::filesystem::path> damaged;
  for (const std::filesystem::path& path : folder.checkpoints()) {
    try {
      const Checkpoint checkpoint(path, ranks);
      auto system = resume_from(checkpoint, given, options, folder);
      folder.claim();
      if (damaged) {
        log.say(
            fmt::format("Warning: {}It is set aside as {}.", damage, folder.set_aside(*damaged)));
      }
      folder.tidy();
      log.say(fmt::format("Resuming from {} at step {}.", path.string(), checkpoint.clock.step));
      cut_back_results(folder, checkpoint.clock.step, checkpoint.record.given, ranks, log);
      return {std::move(system), path.filename() == file_names::checkpoint};
    } catch (const DamagedCheckpoint& error) {
      damage += fmt::format("{}.\n", error.what());
      damaged = path;
    }
  }
  throw InputError(fmt::format(
      "{}{} holds results, but no usable checkpoint. Put a good {} there, choose another --output, "
      "or replace the results with --overwrite.",
      damage, folder.path().string(), file_names::checkpoint));
}

std::unique_ptr<System> start_stage(const Case& given, const RunOptions& options, MPI_Comm ranks,
                                    Log& log) {
  const Checkpoint checkpoint(*options.from, ranks);
  const std::filesystem::path& path = checkpoint.archive.path();
  on_first_rank(ranks, [&] {
    std::error_code absent;
    for (const auto name : {file_names::checkpoint, file_names::previous_checkpoint}) {
      if (!equivalent(path, options.output / name, absent)) continue;
      throw InputError(fmt::format(
          "--from: the new stage would remove {}, which it starts from. Choose another --output.",
          path.string()));
    }
  });
  auto system = System::new_stage(given, checkpoint, options.placement);
  log.say(fmt::format("Starting a new stage from step {} of {}.", checkpoint.clock.step,
                      path.string()));
  return system;
}

}  // namespace

Beginning take_up(const Case& given, const RunOptions& options, RunFolder& folder, MPI_Comm ranks,
                  Log& log) {
  validate(given);
  if (!options.overwrite && folder.holds_results())
    return resume(given, options, folder, ranks, log);
  auto system = options.from ? start_stage(given, options, ranks, log)
                             : System::fresh(given, options.placement, ranks);
  folder.claim();
  folder.start_over();
  return {std::move(system)};
}

}  // namespace seston
