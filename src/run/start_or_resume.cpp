// Resuming, starting afresh and starting a stage, with the checks that guard earlier results.
#include "src/run/start_or_resume.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/case/case_file.hpp"
#include "io/results/file_names.hpp"
#include "src/engine/engine.hpp"
#include "src/run/average_files.hpp"
#include "src/run/changed_physics.hpp"
#include "src/run/truncate.hpp"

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
  require_same_files(given, checkpoint, remedy);
}

void require_same_parent(const std::filesystem::path& from, const Checkpoint& checkpoint) {
  Communicator ranks = checkpoint.archive.ranks();
  const std::uint64_t parent = checkpoint.record.parent;
  const FilePath file = checkpoint_at(from, ranks);
  const bool is_there = ranks.on_first_rank([&] { return is_present(file); });
  try {
    if (is_there ? Checkpoint(file, ranks).archive.fingerprint() == parent : parent != 0) return;
  } catch (const DamagedCheckpoint& damage) {
    throw InputError(damage.what());  // It is not the folder's checkpoint that is damaged.
  }
  throw InputError(fmt::format(
      "--from: the run in {} did not begin with {} as it is now. Drop --from to go on with that "
      "run, choose another --output, or replace its results with --overwrite.",
      checkpoint.archive.path().folder().string(), from.string()));
}

Simulation resume_from(const Checkpoint& checkpoint, const Case& given, const RunOptions& options,
                       const RunFolder& folder, const Context& context) {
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
  return resume(given, checkpoint, context);
}

StartedRun resume_folder(const Case& given, const RunOptions& options, RunFolder& folder,
                         const Context& context, Log& log) {
  const Communicator& ranks = context.binding().ranks;
  std::string damage;
  std::optional<FilePath> damaged;
  for (const FilePath& path : folder.checkpoints()) {
    try {
      const Checkpoint checkpoint(path, ranks);
      Simulation simulation = resume_from(checkpoint, given, options, folder, context);
      folder.claim();
      require_own_results(folder, checkpoint, simulation);
      if (damaged) {
        const std::string name =
            ranks.on_first_rank([&] { return set_aside(*damaged, "damaged"); });
        log.say(fmt::format("Warning: {}It is set aside as {}.", damage, name));
      }
      folder.tidy();
      log.say(fmt::format("Resuming from {} at step {}.", path.string(), checkpoint.clock.step));
      if (!checkpoint.archive.has("physics_version"))
        log.say(changed_physics(simulation.impl().record.resolved, given,
                                simulation.impl().engine->model));
      truncate_results(folder, checkpoint, log);
      return {.simulation = std::move(simulation),
              .is_saved = path.name() == file_names::checkpoint};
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

Simulation start_stage(const Case& given, const RunOptions& options, const RunFolder& folder,
                       const Context& context, Log& log) {
  const Checkpoint checkpoint(*options.from, context.binding().ranks);
  const FilePath& path = checkpoint.archive.path();
  if (folder.is_result(path)) {
    throw InputError(fmt::format(
        "--from: the new stage would remove {}, which it starts from. Choose another --output.",
        path.string()));
  }
  Simulation simulation = new_stage(given, checkpoint, context);
  log.say(fmt::format("Starting a new stage from step {} of {}.", checkpoint.clock.step,
                      path.string()));
  return simulation;
}

void require_inputs_kept(const Case& given, const RunFolder& folder) {
  for (const InputFile& file : input_files(given)) {
    if (!folder.is_result(file.path)) continue;
    throw given.error(file.key,
                      fmt::format("{} has the name of a result, which the run would replace. "
                                  "Rename it, or choose another --output.",
                                  file.path.string()));
  }
}

/// A stop during the set-up cancels --overwrite, which the user may have given by mistake.
void require_no_stop(const StopSignals& signals, RunFolder& folder, const Communicator& ranks) {
  const bool is_requested = folder.stop_is_requested();
  const auto signal = static_cast<int>(ranks.max(signals.received()));
  if (signal == 0 && !is_requested) return;
  throw RunError(fmt::format(
      "stopped by {} during the set-up. --overwrite was cancelled, so {} keeps its results.",
      stop_cause(signal), folder.path().string()));
}

}  // namespace

StartedRun start_or_resume(const Case& given, const RunOptions& options, RunFolder& folder,
                           const StopSignals& signals, const Context& context, Log& log) {
  validate(given);
  require_inputs_kept(given, folder);
  const bool has_results = folder.holds_results();
  if (has_results && !options.overwrite) return resume_folder(given, options, folder, context, log);
  if (has_results) folder.claim();  // so that `seston stop` finds this run
  Simulation simulation =
      options.from ? start_stage(given, options, folder, context, log) : Simulation(given, context);
  if (has_results) require_no_stop(signals, folder, context.binding().ranks);
  folder.claim();
  folder.start_over();
  return {.simulation = std::move(simulation)};
}

}  // namespace seston
