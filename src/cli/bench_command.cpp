// seston bench
#include <fmt/format.h>

#include <fstream>

#include "decomposition/communicator.hpp"
#include "io/suggest.hpp"
#include "src/bench/cases.hpp"
#include "src/bench/report.hpp"
#include "src/cli/command.hpp"
#include "src/simulation/world.hpp"

namespace seston::cli {
namespace {

void add_options(po::options_description& options) {
  auto add = options.add_options();
  add("list", "list the built-in cases");
  add("json", po::value<std::string>()->value_name("FILE"), "also write the results to FILE");
  add("seconds", po::value<double>()->default_value(1)->value_name("S"),
      "time steps for about so long");
  add("log-every", po::value<std::int64_t>()->default_value(0)->value_name("N"),
      "measure the observables every N steps, as a run does");
  add("self-exchange", po::value<std::string>()->default_value("", "")->value_name("AXES"),
      "send the periodic faces along these axes, such as z or xyz, through MPI even on one rank");
  add("skin", po::value<double>()->value_name("LENGTH"),
      "the neighbour lists' reach beyond the cutoff");
  add("timeline", "draw the phases of two steps");
  add_case_options(options);
}

bench::Settings settings_from(const po::variables_map& values) {
  bench::Settings settings{placement_from(values), values["seconds"].as<double>(),
                           values["log-every"].as<std::int64_t>()};
  if (!(settings.seconds > 0 && settings.seconds <= 3600))
    throw InputError("--seconds: must be above 0, and at most 3600");
  if (settings.log_every < 0) throw InputError("--log-every: must not be negative");
  if (values.contains("skin")) settings.placement.skin = values["skin"].as<double>();
  if (!(settings.placement.skin.value_or(1) > 0)) throw InputError("--skin: must be positive");
  for (const char axis : lower_case(values["self-exchange"].as<std::string>())) {
    if (axis < 'x' || axis > 'z') throw InputError("--self-exchange: takes the letters x, y and z");
    settings.placement.self_exchange[axis - 'x'] = true;
  }
  return settings;
}

Case case_named(const std::string& name, const po::variables_map& values) {
  if (name.ends_with(".toml")) return case_from(name, values, world());
  std::vector<std::string> names;
  for (const bench::Benchmark& benchmark : bench::benchmarks()) {
    names.emplace_back(benchmark.name);
    if (benchmark.name != name) continue;
    std::vector<std::string> overrides = benchmark.overrides;
    std::ranges::copy(overrides_from(values), std::back_inserter(overrides));
    return parse_case(benchmark.text, name, overrides);
  }
  throw InputError(fmt::format("there is no benchmark \"{}\"{}. See `seston bench --list`.", name,
                               did_you_mean(name, names)));
}

void write_json(const po::variables_map& values, const std::vector<bench::Result>& results) {
  if (!values.contains("json")) return;
  world().on_first_rank([&] {
    const auto& path = values["json"].as<std::string>();
    if (!(std::ofstream(path) << bench::as_json(results) << std::flush))
      throw InputError(fmt::format("--json: cannot write {}", path));
  });
}

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& values) {
  std::vector<std::string> names = operands;
  for (const bench::Benchmark& benchmark : bench::benchmarks()) {
    if (values.contains("list"))
      print(world(), fmt::format("{:<14}{}\n", benchmark.name, benchmark.summary));
    if (operands.empty()) names.emplace_back(benchmark.name);
  }
  if (values.contains("list")) return success;

  const bench::Settings settings = settings_from(values);
  Communicator comm = world(settings.placement.device);
  std::vector<Case> cases;
  cases.reserve(names.size());
  for (const std::string& name : names) cases.push_back(case_named(name, values));
  std::vector<bench::Result> results;
  write_json(values, results);

  for (std::size_t k = 0; k < names.size(); ++k) {
    try {
      results.push_back(bench::measure(names[k], cases[k], settings, comm));
    } catch (const InputError& error) {
      if (!operands.empty()) throw;
      print(world(), fmt::format("{}: left out, as {}\n", names[k], error.what()));
      continue;
    }
    const bench::Result& result = results.back();
    print(world(), (results.size() == 1 ? result.placement : "") + bench::as_text(result) +
                       (values.contains("timeline") ? bench::timeline_as_text(result) : ""));
    write_json(values, results);
  }
  return success;
}

}  // namespace

extern const Command bench_command{
    "bench",
    "time the built-in benchmark cases, or a case file",
    "[NAME]...",
    "Times whole steps of each named case, or of all built-in ones that fit in memory, and breaks\n"
    "the time down by phase. A NAME that ends in .toml is a case file. It makes no output folder.",
    add_options,
    execute};

}  // namespace seston::cli
