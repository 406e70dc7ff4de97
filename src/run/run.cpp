// A whole run: steps, output, checkpoints, and stopping in time.
#include "seston/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "decomposition/communicator.hpp"
#include "io/shared_files.hpp"
#include "seston/version.hpp"

#include "io/results/file_names.hpp"
#include "src/config/summary.hpp"
#include "src/engine/engine.hpp"
#include "src/geometry/lost_bodies.hpp"
#include "src/run/average_files.hpp"
#include "src/run/outputs.hpp"
#include "src/run/pacer.hpp"
#include "src/run/start_or_resume.hpp"
#include "src/run/stop_signals.hpp"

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

/// The steps of this call of run(), and the seconds that the slowest rank took.
struct RunTimes {
  std::int64_t steps = 0;
  double step_seconds = 0;
  double output_seconds = 0;
  double checkpoint_seconds = 0;
};

/// The actions that make a run of a simulation: output, checkpoints and stopping.
class Run {
 public:
  Run(StartedRun& started, RunFolder& folder, const RunOptions& options, const StopSignals& signals,
      Log& log)
      : simulation_(started.simulation),
        ranks_(simulation_.impl().ranks),
        folder_(folder),
        options_(options),
        signals_(signals),
        log_(log),
        outputs_(simulation_, folder, log),
        saved_step_(started.is_saved ? simulation_.step() : -1),
        timed_step_(simulation_.step()),
        pacer_(synchronize(), ranks_.on_first_rank([&] { return deadline_of(options); }),
               60 * simulation_.settings().output.checkpoint_minutes) {}

  RunResult finish() {
    const std::int64_t last_step = simulation_.settings().run.steps;
    const std::int64_t period = simulation_.settings().output.checkpoint_every;
    // The ranks look at the clock after every output, and several times a second.
    const Trigger pause = [=, this](std::int64_t step) {
      return std::min({last_step, outputs_.next_step(step), every(period)(step),
                       timed_step_ + pacer_.steps_at_once()});
    };
    simulation_.add_action(pause, [this](Simulation&) { write_output(); });
    simulation_.add_action(every(period), [this](Simulation&) { save(); });
    simulation_.add_action(pause, [this](Simulation& simulation) {
      if (must_stop()) simulation.stop();
    });
    try {
      // The last run may have been killed between its checkpoint and these files.
      if (saved_step_ >= 0) write_averages(simulation_, folder_);
      // Triggers fire only after a step, so the first step's actions are called here.
      write_output();
      if (period > 0 && simulation_.step() % period == 0) save();
      if (!must_stop()) simulation_.advance(last_step - simulation_.step());
      save();
    } catch (const RunError&) {
      outputs_.salvage();
      folder_.require_present();
      throw;
    }
    outputs_.each(&ResultFile::close);
    const RunResult result{.step = simulation_.step(), .finished = simulation_.step() == last_step};
    say_outcome(result.finished);
    return result;
  }

 private:
  /// Also writes the checkpoints that are due by the clock, and reports progress.
  bool must_stop() {
    const std::int64_t last_step = simulation_.settings().run.steps;
    if (pacer_.checkpoint_is_due(now_)) save();
    if (simulation_.step() == last_step || is_asked_to_stop() || pacer_.must_stop(now_))
      return true;
    log_.progress(simulation_.step(), last_step, now_);
    return false;
  }

  bool is_asked_to_stop() {
    if (now_ > polled_ + poll_seconds) {
      polled_ = now_;
      is_asked_ = folder_.stop_is_requested();
    }
    return is_asked_ = is_asked_ || signal_ != 0;
  }

  /// Gives all ranks the same time and signal, so that they take the same decisions.
  double synchronize() {
    std::array<double, 2> news{seconds_since(options_.started), 1.0 * signals_.received()};
    ranks_.reduce_in_place(std::span<double>(news), MPI_MAX);
    signal_ = static_cast<int>(news[1]);
    return now_ = news[0];
  }

  /// The seconds since the ranks last synchronized.
  double lap() {
    const double before = now_;
    return synchronize() - before;
  }

  void time_steps() {
    const std::int64_t steps = simulation_.step() - std::exchange(timed_step_, simulation_.step());
    if (steps == 0) return;
    const double seconds = lap();
    pacer_.stepped(steps, seconds);
    times_.steps += steps;
    times_.step_seconds += seconds;
  }

  void write_output() {
    time_steps();
    // Publishing comes first, so that the new frames can be written in the background.
    if (now_ > published_ + publish_seconds) {
      outputs_.each(&ResultFile::publish);
      published_ = now_;
    }
    outputs_.write_due();
    const double seconds = lap();
    pacer_.wrote_output(seconds);
    times_.output_seconds += seconds;
  }

  /// A checkpoint gets its name only when all output up to its step is safe.
  void save() {
    if (saved_step_ == simulation_.step()) return;
    with_draft(folder_.path() / file_names::checkpoint, ranks_, [&](const FilePath& draft) {
      simulation_.impl().write_checkpoint(draft, outputs_.last_row());
      outputs_.each(&ResultFile::commit);
      folder_.adopt_checkpoint(draft);
    });
    write_averages(simulation_, folder_);
    saved_step_ = simulation_.step();
    const double seconds = lap();
    pacer_.saved(now_, seconds);
    times_.checkpoint_seconds += seconds;
  }

  void say_outcome(bool finished) {
    const Case& settings = simulation_.settings();
    if (times_.steps > 0) {
      const double each = times_.step_seconds / static_cast<double>(times_.steps);
      std::string speed = fmt::format("{:.4g} ms a step", 1e3 * each);
      if (settings.fluid) {
        speed += fmt::format(", {:.4g} GLUPS", 1e-9 * product(*settings.fluid->cells) / each);
      }
      log_.say(fmt::format("{} steps took {} ({}), output {} and checkpoints {}.", times_.steps,
                           format_duration(times_.step_seconds), speed,
                           format_duration(times_.output_seconds),
                           format_duration(times_.checkpoint_seconds)));
    }
    if (finished) {
      return log_.say(fmt::format("Finished at step {}. The results are in {}.", simulation_.step(),
                                  folder_.describe()));
    }
    log_.say(fmt::format(
        "Stopped by {} at step {} of {}, with a checkpoint in {}. The same command{} resumes.",
        is_asked_ ? stop_cause(signal_) : "the time limit", simulation_.step(), settings.run.steps,
        folder_.describe(), options_.overwrite ? " without --overwrite" : ""));
  }

  Simulation& simulation_;
  const Communicator& ranks_;
  RunFolder& folder_;
  const RunOptions& options_;
  const StopSignals& signals_;
  Log& log_;
  Outputs outputs_;
  std::int64_t saved_step_;
  std::int64_t timed_step_;  ///< The steps up to this one are in `times_`.
  double now_ = 0;
  double published_ = 0;
  double polled_ = 0;
  int signal_ = 0;
  bool is_asked_ = false;  ///< Whether a signal or `seston stop` has asked for a stop.
  Pacer pacer_;
  RunTimes times_;
};

}  // namespace

RunResult run(const Case& settings, const RunOptions& options) {
  const StopSignals signals;  // also while the device starts
  return run(settings, options, Context::world(options.placement));
}

RunResult run(const Case& settings, const RunOptions& options, const Context& context) {
  const Binding& binding = context.binding();
  const StopSignals signals;
  Log log(context.rank() == 0 ? options.log : nullptr, options.progress_bar);
  log.say(fmt::format("Seston {}", version()));
  RunFolder folder(options.output, binding.ranks, log);
  StartedRun started = start_or_resume(settings, options, folder, signals, context, log);

  const Simulation::Impl& made = started.simulation.impl();
  log.say(summarize(made.record.resolved, context.size(), binding.placement,
                    made.engine->clock.coupling_iterations));
  log.say(binding.report);
  if (const auto& solids = made.engine->model.solids)
    log.say(lost_body_warnings(started.simulation.settings(), *solids));
  log.say(fmt::format("Set up in {}.", format_duration(seconds_since(options.started))));
  return Run(started, folder, options, signals, log).finish();
}

}  // namespace seston
