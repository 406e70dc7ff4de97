// seston run
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "seston/run.hpp"
#include "src/cli/command.hpp"
#include "src/run/stop_signals.hpp"
#include "src/simulation/world.hpp"

namespace seston::cli {
namespace {

double parse_time_limit(const std::string& text) {
  double total = 0;
  int days = 0;
  int hours = 0;
  int minutes = 0;
  int seconds = 0;
  const std::string with_days = text.find('-') == std::string::npos ? "0-" + text : text;
  if (!scan(text, "%lf%n", total)) {
    const bool is_clock = scan(with_days, "%6d-%6d:%2d:%2d%n", days, hours, minutes, seconds) &&
                          std::min({days, hours, minutes, seconds}) >= 0 &&
                          std::max(minutes, seconds) < 60;
    total = is_clock ? ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds : 0;
  }
  if (total > 0 && std::isfinite(total)) return total;
  throw InputError(fmt::format(
      "--time-limit: \"{}\" is not a positive time in SECONDS or [D-]HH:MM:SS, such as 3600 or "
      "1-12:00:00",
      text));
}

void add_options(po::options_description& options) {
  options.add_options()  //
      ("output,o", po::value<std::string>()->value_name("DIR")->default_value("out", ""),
       "the folder for results and checkpoints; by default, out")  //
      ("time-limit", po::value<std::string>()->value_name("TIME"),
       "stop with a checkpoint before this time is up: SECONDS or [D-]HH:MM:SS")  //
      ("from", po::value<std::string>()->value_name("CHECKPOINT"),
       "start a new stage at step 0, from this state and with the case's parameters")  //
      ("overwrite", "replace the results in DIR, in place of resuming");
  add_case_options(options);
}

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& values) {
  // A signal that comes while MPI starts or ends must not kill the program either.
  static const StopSignals signals;
  RunOptions options;
  options.output = values["output"].as<std::string>();
  options.placement = placement_from(values);
  options.overwrite = values.contains("overwrite");
  if (values.contains("from")) options.from = values["from"].as<std::string>();
  if (values.contains("time-limit")) {
    options.time_limit = parse_time_limit(values["time-limit"].as<std::string>());
  }
  // Open MPI makes a rank's standard output a terminal even when its own goes to a file.
  options.progress_bar = isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
  const Case settings = case_from(operands[0], values, world(options.placement.device));
  return run(settings, options).finished ? success : stopped_early;
}

}  // namespace

extern const Command run_command{
    "run",
    "run a case, or resume it",
    "CASE",
    "Runs the case file CASE, on several ranks if started by mpirun or srun. If DIR holds a\n"
    "checkpoint of the same physics, the run goes on from there. A time limit, the end of a SLURM\n"
    "job, `seston stop DIR`, SIGUSR1, SIGTERM and SIGINT stop it with a checkpoint.\n\n"
    "Exit status: 0 finished; 75 stopped early with a checkpoint; 2 bad input; "
    "1 any other failure.",
    add_options,
    execute};

}  // namespace seston::cli
