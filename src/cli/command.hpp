// What a command of the program is, and what the commands share.
#pragma once

#include <boost/program_options.hpp>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "decomposition/communicator.hpp"
#include "seston/case.hpp"
#include "seston/placement.hpp"

namespace seston::cli {

namespace po = boost::program_options;

enum ExitStatus { success = 0, failure = 1, bad_input = 2, stopped_early = 75 };

/// A new command is a file that defines one of these, and its name in main.cpp.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view operands;  ///< For the usage line: "CASE", "[NAME]" or "[NAME]...".
  std::string_view details;
  void (*add_options)(po::options_description& options);
  /// Gets as many operands as the above allows. Throws InputError and RunError on every rank.
  ExitStatus (*execute)(const std::vector<std::string>& operands, const po::variables_map& options);
};

/// --set, --device, --transport and --grid.
void add_case_options(po::options_description& options);
Placement placement_from(const po::variables_map& options);
std::vector<std::string> overrides_from(const po::variables_map& options);

/// Reads a case with the --set options on every rank.
Case case_from(const std::string& file, const po::variables_map& options,
               const Communicator& ranks);

/// Whether all of `text` fits `format`, which ends in %n.
template <class... Numbers>
bool scan(const std::string& text, const char* format, Numbers&... numbers) {
  int length = -1;
  std::sscanf(text.c_str(), format, &numbers..., &length);
  return length == std::ssize(text);
}

/// Prints on rank 0.
void print(const Communicator& ranks, std::string_view text);

}  // namespace seston::cli
