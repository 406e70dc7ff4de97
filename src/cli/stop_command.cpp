// seston stop
#include <fmt/format.h>

#include <iostream>

#include "src/cli/command.hpp"
#include "src/run/folder_lock.hpp"

namespace seston::cli {
namespace {

/// It does not start MPI, which some sites allow only under their launcher.
ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& /*values*/) {
  const std::filesystem::path folder = operands[0];
  if (!is_present(folder / ".")) {
    throw InputError(fmt::format("\"{}\" is not a folder. Give the run's --output.", operands[0]));
  }
  if (!request_stop(folder)) {
    throw RunError(
        fmt::format("no run is using {}. A new run takes its folder only when it has been set up.",
                    operands[0]));
  }
  std::cout << fmt::format("The run in {} has been asked to write a checkpoint and stop.\n",
                           operands[0]);
  return success;
}

}  // namespace

extern const Command stop_command{
    "stop",
    "ask a run to write a checkpoint and stop",
    "DIR",
    "Asks the run whose output folder is DIR to write a checkpoint and exit with 75, and returns\n"
    "at once. It works from any machine that sees the folder. The exit status is 1 if no run is\n"
    "using DIR.",
    [](po::options_description& /*options*/) {},
    execute};

}  // namespace seston::cli
