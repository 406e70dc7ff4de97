// The options that several commands take.
#include "src/cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "decomposition/communicator.hpp"
#include "io/suggest.hpp"

namespace seston::cli {
namespace {

/// `words` are in the order of Choice's values.
template <class Choice>
Choice choose(const po::variables_map& options, const std::string& name,
              const std::vector<std::string>& words) {
  const auto& word = options[name].as<std::string>();
  const auto found = std::ranges::find(words, lower_case(word));
  if (found != words.end()) return static_cast<Choice>(found - words.begin());
  throw InputError(
      fmt::format("--{}: \"{}\" is not one of {}", name, word, fmt::join(words, ", ")));
}

Int3 parse_grid(const std::string& text) {
  Int3 grid{};
  if (!scan(lower_case(text), "%6dx%6dx%6d%n", grid.x, grid.y, grid.z) ||
      std::min({grid.x, grid.y, grid.z}) < 1) {
    throw InputError(
        fmt::format("--grid: \"{}\" is not three counts of ranks, such as 4x2x1", text));
  }
  return grid;
}

}  // namespace

void add_case_options(po::options_description& options) {
  options.add_options()  //
      ("set", po::value<std::vector<std::string>>()->value_name("KEY=VALUE"),
       "change a key of the case, as in --set 'box.size=[64,64,64]'; may be repeated")  //
      ("device", po::value<std::string>()->value_name("auto|cpu|gpu")->default_value("auto", ""),
       "where to compute; auto takes a GPU if there is one")  //
      ("transport", po::value<std::string>()->value_name("MODE")->default_value("auto", ""),
       "how messages leave a GPU: auto, staged (through the host) or cuda-aware")  //
      ("grid", po::value<std::string>()->value_name("PXxPYxPZ"),
       "ranks along each axis; by default, the grid with the least surface");
}

Placement placement_from(const po::variables_map& options) {
  Placement placement;
  placement.device = choose<DeviceChoice>(options, "device", {"auto", "cpu", "gpu"});
  placement.transport =
      choose<TransportChoice>(options, "transport", {"auto", "staged", "cuda-aware"});
  if (options.contains("grid")) placement.grid = parse_grid(options["grid"].as<std::string>());
  return placement;
}

std::vector<std::string> overrides_from(const po::variables_map& options) {
  if (!options.contains("set")) return {};
  return options["set"].as<std::vector<std::string>>();
}

Case case_from(const std::string& file, const po::variables_map& options,
               const Communicator& ranks) {
  Case settings;
  ranks.collectively([&] { settings = read_case(file, overrides_from(options)); });
  return settings;
}

void print(const Communicator& ranks, std::string_view text) {
  if (ranks.rank() == 0) std::cout << text << (text.ends_with('\n') ? "" : "\n") << std::flush;
}

}  // namespace seston::cli
