// The loop of a run: steps, output, checkpoints, and stopping in time.
#include "seston/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "decomposition/communicator.hpp"
#include "io/shared_files.hpp"
#include "seston/version.hpp"
#include "src/config/model.hpp"
#include "src/config/summary.hpp"
#include "src/geometry/lost_bodies.hpp"
#include "src/run/average_files.hpp"
#include "src/run/file_names.hpp"
#include "src/run/outputs.hpp"
#include "src/run/pacer.hpp"
#include "src/run/start_or_resume.hpp"
#include "src/run/stop_signals.hpp"
#include "src/run/world.hpp"

namespace seston {
namespace {

/// How long frames may stay hidden from programs that read the files during the run.
constexpr double publish_seconds = 30;

/// How often the folder is asked for a request to stop. It may be on a busy server.
constexpr double poll_seconds = 0.5;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The earlier of --time-limit and the end of the SLURM job, in seconds since the start.
std::optional<double> deadline_of(const RunOptions& options) {
  const char* job_end = std::getenv("SLURM_JOB_END_TIME");
  const double left = job_end == nullptr ? 0 : std::atof(job_end) - std::time(nullptr);
  if (left <= 0) return options.time_limit;  // A job that outlives its end time was extended.
  const double end = seconds_since(options.started) + left;
  return std::min(end, options.time_limit.value_or(end));
}

/// What this call of run has done, with the seconds of the slowest rank.
struct RunTimes {
  std::int64_t steps = 0;
  double step_seconds = 0;
  double output_seconds = 0;
  double checkpoint_seconds = 0;
};

class Loop {
 public:
  Loop(const StartedRun& beginning, RunFolder& folder, const RunOptions& options,
       const StopSignals& signals, Log& log)
      : system_(*beginning.system),
        engine_(system_.engine()),
        folder_(folder),
        options_(options),
        signals_(signals),
        log_(log),
        outputs_(system_, folder, log),
        saved_step_(beginning.is_saved ? engine_.step() : -1),
        pacer_(synchronize(), system_.ranks().on_first_rank([&] { return deadline_of(options); }),
               60 * system_.settings().output.checkpoint_minutes) {}

  RunResult run() {
    try {
      // The last run may have been killed between its checkpoint and these files.
      if (saved_step_ >= 0) write_averages(system_, folder_);
      step_until_stop();
    } catch (const RunError&) {
      outputs_.salvage();
      folder_.require_present();
      throw;
    }
    outputs_.each(&ResultFile::close);
    const RunResult result{engine_.step(), engine_.step() == system_.settings().run.steps};
    say_outcome(result.finished);
    return result;
  }

 private:
  void step_until_stop() {
    const std::int64_t last_step = system_.settings().run.steps;
    const std::int64_t checkpoint_every = system_.settings().output.checkpoint_every;
    while (true) {
      const std::int64_t step = engine_.step();
      write_output();
      if (pacer_.checkpoint_is_due(now_) ||
          (checkpoint_every > 0 && step % checkpoint_every == 0)) {
        save();
      }
      if (step == last_step || is_asked_to_stop() || pacer_.must_stop(now_)) return save();
      log_.progress(step, last_step, now_);
      const std::int64_t next_event =
          std::min({last_step, outputs_.next_step(), next_multiple(step, checkpoint_every)});
      advance(std::min(next_event - step, pacer_.steps_at_once()));
    }
  }

  bool is_asked_to_stop() {
    if (now_ > polled_ + poll_seconds) {
      polled_ = now_;
      is_asked_ = folder_.stop_is_requested();
    }
    return is_asked_ = is_asked_ || signal_ != 0;
  }

  /// The ranks agree on the time and on any signal, and so on all that follows from them.
  double synchronize() {
    std::array<double, 2> news{seconds_since(options_.started), 1.0 * signals_.received()};
    system_.ranks().reduce_in_place(std::span<double>(news), MPI_MAX);
    signal_ = static_cast<int>(news[1]);
    return now_ = news[0];
  }

  /// The seconds since the ranks last conferred.
  double lap() {
    const double before = now_;
    return synchronize() - before;
  }

  void advance(std::int64_t steps) {
    system_.measurements().advance(steps);
    const double seconds = lap();
    pacer_.stepped(steps, seconds);
    effort_.steps += steps;
    effort_.step_seconds += seconds;
  }

  void write_output() {
    // Before the new frames, which then reach the disk while the run goes on.
    if (now_ > published_ + publish_seconds) {
      outputs_.each(&ResultFile::publish);
      published_ = now_;
    }
    outputs_.write_due();
    const double seconds = lap();
    pacer_.wrote_output(seconds);
    effort_.output_seconds += seconds;
  }

  /// A checkpoint gets its name only when all output up to its step is safe.
  void save() {
    if (saved_step_ == engine_.step()) return;
    with_draft(folder_.path() / file_names::checkpoint, system_.ranks(),
               [&](const FilePath& draft) {
                 system_.write_checkpoint(draft, outputs_.last_row());
                 outputs_.each(&ResultFile::commit);
                 folder_.adopt_checkpoint(draft);
               });
    write_averages(system_, folder_);
    saved_step_ = engine_.step();
    const double seconds = lap();
    pacer_.saved(now_, seconds);
    effort_.checkpoint_seconds += seconds;
  }

  void say_outcome(bool finished) {
    const Case& settings = system_.settings();
    if (effort_.steps > 0) {
      const double each = effort_.step_seconds / static_cast<double>(effort_.steps);
      std::string speed = fmt::format("{:.4g} ms a step", 1e3 * each);
      if (settings.fluid) {
        speed += fmt::format(", {:.4g} GLUPS", 1e-9 * product(*settings.fluid->cells) / each);
      }
      log_.say(fmt::format("{} steps took {} ({}), output {} and checkpoints {}.", effort_.steps,
                           format_duration(effort_.step_seconds), speed,
                           format_duration(effort_.output_seconds),
                           format_duration(effort_.checkpoint_seconds)));
    }
    if (finished) {
      return log_.say(fmt::format("Finished at step {}. The results are in {}.", engine_.step(),
                                  folder_.describe()));
    }
    log_.say(fmt::format(
        "Stopped by {} at step {} of {}, with a checkpoint in {}. The same command{} resumes.",
        is_asked_ ? stop_cause(signal_) : "the time limit", engine_.step(), settings.run.steps,
        folder_.describe(), options_.overwrite ? " without --overwrite" : ""));
  }

  System& system_;
  Engine& engine_;
  RunFolder& folder_;
  const RunOptions& options_;
  const StopSignals& signals_;
  Log& log_;
  Outputs outputs_;
  std::int64_t saved_step_;
  double now_ = 0;
  double published_ = 0;
  double polled_ = 0;
  int signal_ = 0;
  bool is_asked_ = false;  ///< To stop, by a signal or by `seston stop`.
  Pacer pacer_;
  RunTimes effort_;
};

}  // namespace

RunResult run(const Case& settings, const RunOptions& options) {
  Communicator ranks = world(options.placement.device);
  const StopSignals signals;
  Log log(ranks.rank() == 0 ? options.log : nullptr, options.progress_bar);
  log.say(fmt::format("Seston {}", version()));
  RunFolder folder(options.output, ranks, log);
  const StartedRun beginning = start_or_resume(settings, options, folder, signals, ranks, log);

  System& system = *beginning.system;
  log.say(summarize(system.record().resolved, ranks.size(), options.placement,
                    system.engine().clock().coupling_iterations));
  log.say(system.engine().placement_report());
  if (const auto& solids = system.engine().model().solids)
    log.say(lost_body_warnings(system.settings(), *solids));
  log.say(fmt::format("Set up in {}.", format_duration(seconds_since(options.started))));
  return Loop(beginning, folder, options, signals, log).run();
}

}  // namespace seston
