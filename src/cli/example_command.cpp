// seston example
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "src/cli/command.hpp"

namespace seston::cli {
namespace {

/// The text's first line is a comment that says what the case is.
struct Example {
  std::string_view name;
  std::string_view text;
};

// The build makes this list from the files in examples/.
constexpr Example examples[] = {
#include "examples.inc"
};

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& /*values*/) {
  std::vector<std::string_view> names;
  for (const auto& [name, text] : examples) {
    names.push_back(name);
    if (operands.empty()) {
      std::cout << fmt::format("{:<18} {}\n", name, text.substr(2, text.find('\n') - 2));
    } else if (operands[0] == name) {
      if (!(std::cout << text << std::flush)) throw RunError("cannot write the example");
      return success;
    }
  }
  if (operands.empty()) return success;
  throw InputError(fmt::format("there is no example \"{}\". The examples are {}.", operands[0],
                               fmt::join(names, ", ")));
}

}  // namespace

extern const Command example_command{
    "example",
    "list the built-in cases, or print one",
    "[NAME]",
    "Lists the built-in cases, or prints the case file of the one called NAME:\n\n"
    "  seston example chains > chains.toml",
    [](po::options_description& /*options*/) {},
    execute};

}  // namespace seston::cli
