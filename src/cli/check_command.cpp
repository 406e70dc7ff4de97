// seston check
#include <fmt/format.h>

#include "io/ranks.hpp"
#include "src/cli/command.hpp"
#include "src/run/field_grid.hpp"
#include "src/run/world.hpp"
#include "src/setup/summary.hpp"

namespace seston::cli {
namespace {

void add_options(po::options_description& options) {
  options.add_options()("ranks", po::value<int>()->value_name("N"),
                        "the number of ranks to plan for; by default, that of --grid or 1");
  add_case_options(options);
}

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& values) {
  constexpr std::int64_t most_ranks = 1 << 24;
  const Placement placement = placement_from(values);
  const std::int64_t ranks = values.contains("ranks") ? values["ranks"].as<int>()
                             : placement.grid         ? product(*placement.grid)
                                                      : size_of(world());
  if (ranks < 1 || ranks > most_ranks) {
    throw InputError(fmt::format("--ranks: {} is not from 1 to {}", ranks, most_ranks));
  }
  const ResolvedCase resolved = resolve(case_from(operands[0], values, world()), world());
  field_grid(resolved.settings);
  print(world(), summarize(resolved, static_cast<int>(ranks), placement));
  return success;
}

}  // namespace

extern const Command check_command{
    "check",
    "check a case and summarise it, without running it",
    "CASE",
    "Prints the lattice units, stability numbers, bead radii, blocks and memory of the case file\n"
    "CASE, or says what is wrong with it. It runs and writes nothing.",
    add_options,
    execute};

}  // namespace seston::cli
