// The program: finds the command, parses its options, and turns errors into exit statuses.
#include <fmt/format.h>

#include <exception>
#include <iostream>

#include "decomposition/communicator.hpp"
#include "io/suggest.hpp"
#include "seston/version.hpp"
#include "src/cli/command.hpp"
#include "src/simulation/world.hpp"

namespace seston::cli {

extern const Command run_command, stop_command, check_command, example_command, inspect_command,
    bench_command;

namespace {

constexpr std::array commands{&run_command,     &stop_command,    &check_command,
                              &example_command, &inspect_command, &bench_command};

void print_overview() {
  std::cout << "Seston simulates particles in a fluctuating lattice-Boltzmann fluid.\n\n"
               "Usage: seston COMMAND [OPTIONS]\n       seston --help | --version\n\nCommands:\n";
  for (const Command* command : commands) {
    std::cout << fmt::format("  {:<10}{}\n", command->name, command->summary);
  }
  std::cout << "\n`seston COMMAND --help` describes one. To begin:\n\n"
               "  seston example chains > chains.toml\n  seston run chains.toml --output out\n";
}

ExitStatus execute(const Command& command, const std::vector<std::string>& arguments) {
  constexpr int help_width = 100;
  po::options_description options("Options", help_width);
  command.add_options(options);
  options.add_options()("help,h", "print this help");
  const std::string usage =
      fmt::format("Usage: seston {} {} [OPTIONS]", command.name, command.operands);

  po::variables_map values;
  std::vector<std::string> operands;
  try {
    constexpr int style =
        po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    const auto parsed = po::command_line_parser(arguments).options(options).style(style).run();
    po::store(parsed, values);
    operands = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : options.options()) known.push_back("--" + option->long_name());
    const std::string name = error.get_option_name();
    throw InputError(fmt::format("unknown option {}{}. See `seston {} --help`.", name,
                                 did_you_mean(name.substr(0, name.find('=')), known),
                                 command.name));
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}. See `seston {} --help`.", error.what(), command.name));
  }

  if (values.contains("help")) {
    std::cout << usage << "\n\n" << command.details << "\n\n" << options;
    return success;
  }
  if (operands.empty() && !command.operands.starts_with('[')) {
    throw InputError(fmt::format("{} is missing. {}", command.operands, usage));
  }
  if (operands.size() > 1 && !command.operands.ends_with("...")) {
    throw InputError(fmt::format("\"{}\" is one argument too many. {}", operands[1], usage));
  }
  return command.execute(operands, values);
}

ExitStatus dispatch(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw InputError("a command is missing. See `seston --help`.");
  const std::string& word = arguments[0];
  if (word == "--help" || word == "-h" || word == "help") {
    if (arguments.size() > 1) return dispatch({arguments[1], "--help"});
    print_overview();
    return success;
  }
  if (word == "--version") {
    std::cout << "seston " << version() << '\n';
    return success;
  }
  std::vector<std::string> names;
  for (const Command* command : commands) {
    if (word == command->name) return execute(*command, {arguments.begin() + 1, arguments.end()});
    names.emplace_back(command->name);
  }
  throw InputError(fmt::format("unknown command \"{}\"{}. See `seston --help`.", word,
                               did_you_mean(word, names)));
}

/// Only rank 0 prints the error. With `is_alone`, it is printed without starting MPI.
ExitStatus report(const std::exception& error, ExitStatus status, bool is_alone) {
  if (is_alone || world().rank() == 0)
    std::cerr << fmt::format("seston: error: {}\n", error.what());
  return status;
}

/// Any other exception concerns one rank, and is left uncaught: to unwind the stack would close
/// files collectively, and so wait for ranks that never come.
[[noreturn]] void abort_all_ranks() {
  std::string cause = "terminated";
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {
    cause = "an unknown exception";
  }
  std::cerr << fmt::format("seston: error on rank {}: {}\n", world().rank(), cause);
  MPI_Abort(world().handle(), failure);
  std::_Exit(failure);
}

}  // namespace
}  // namespace seston::cli

int main(int argc, char** argv) {
  using namespace seston;
  std::set_terminate(cli::abort_all_ranks);
  cli::ExitStatus status = cli::failure;
  const bool is_alone = argc > 1 && argv[1] == cli::stop_command.name;
  try {
    status = cli::dispatch({argv + 1, argv + argc});
  } catch (const InputError& error) {
    status = cli::report(error, cli::bad_input, is_alone);
  } catch (const RunError& error) {
    status = cli::report(error, cli::failure, is_alone);
  }
  end_world();
  return status;
}
