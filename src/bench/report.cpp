#include "src/bench/report.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace seston::bench {
namespace {

double glups(const Result& result) { return 1e-9 * double(result.nodes) / result.step_seconds; }

double bandwidth_share(const Result& result) {
  return result.min_bytes / result.step_seconds / result.copy_bytes_per_second;
}

double bytes_each(std::size_t bytes, std::int64_t count, const Result& result) {
  return count > 0 ? double(bytes) * result.ranks / double(count) : 0;
}

}  // namespace

std::string as_text(const Result& result) {
  std::string text = fmt::format("{}: {:.4g} ms a step, {:.0f} steps/s", result.name,
                                 1e3 * result.step_seconds, 1 / result.step_seconds);
  if (result.nodes > 0) text += fmt::format(", {:.4g} GLUPS", glups(result));
  text += fmt::format(", {:.0f}% of the copy rate of {:.4g} GB/s\n  set up in {:.3g} s",
                      100 * bandwidth_share(result), 1e-9 * result.copy_bytes_per_second,
                      result.set_up_seconds);
  if (result.nodes > 0)
    text +=
        fmt::format("; {:.1f} bytes a node", bytes_each(result.fluid_memory, result.nodes, result));
  if (result.particles > 0)
    text += fmt::format("; {:.0f} bytes a bead",
                        bytes_each(result.particle_memory, result.particles, result));
  if (result.steps_per_rebuild > 0)
    text += fmt::format("; lists last {:.1f} steps", result.steps_per_rebuild);
  if (result.coupling_iterations > 1)
    text += fmt::format("; {} friction passes", result.coupling_iterations);
  if (const std::size_t halo = result.traffic.halo_bytes, ghosts = result.traffic.ghost_bytes;
      halo + ghosts > 0)
    text += fmt::format("\n  sends {:.3g} MB of halo and {:.3g} MB of ghosts a step",
                        1e-6 * double(halo), 1e-6 * double(ghosts));
  text += '\n';
  for (const auto& [phase, seconds] : result.phase_seconds)
    text += fmt::format("  {:>9.4f} ms  {}\n", 1e3 * seconds, phase);
  return text;
}

std::string timeline_as_text(const Result& result) {
  constexpr int width = 64;
  const double start = std::ranges::min(result.timeline, {}, &PhaseSpan::begin).begin;
  const double length = std::ranges::max(result.timeline, {}, &PhaseSpan::end).end - start;
  std::string text;
  for (const PhaseSpan& event : result.timeline) {
    const int first = std::min(int((event.begin - start) / length * width), width - 1);
    const int end = std::max(int((event.end - start) / length * width), first + 1);
    const std::string bar =
        std::string(first, ' ') + std::string(end - first, event.is_message ? '~' : '#');
    text += fmt::format("  {:<21}{:7.3f} {:7.3f} ms |{:<{}}|\n", event.phase,
                        1e3 * (event.begin - start), 1e3 * (event.end - start), bar, width);
  }
  return text;
}

std::string as_json(const std::vector<Result>& results) {
  toml::array all;
  for (const Result& result : results) {
    toml::table phases;
    for (const auto& [phase, seconds] : result.phase_seconds) phases.insert(phase, 1e3 * seconds);
    all.push_back(toml::table{
        {"name", result.name},
        {"placement", result.placement},
        {"ranks", result.ranks},
        {"nodes", result.nodes},
        {"particles", result.particles},
        {"ms_per_step", 1e3 * result.step_seconds},
        {"glups", glups(result)},
        {"copy_gb_per_s", 1e-9 * result.copy_bytes_per_second},
        {"bandwidth_share", bandwidth_share(result)},
        {"set_up_s", result.set_up_seconds},
        {"bytes_per_node", bytes_each(result.fluid_memory, result.nodes, result)},
        {"bytes_per_particle", bytes_each(result.particle_memory, result.particles, result)},
        {"steps_per_rebuild", result.steps_per_rebuild},
        {"halo_bytes", std::int64_t(result.traffic.halo_bytes)},
        {"ghost_bytes", std::int64_t(result.traffic.ghost_bytes)},
        {"phases_ms", std::move(phases)}});
  }
  std::ostringstream text;
  text << toml::json_formatter(all) << '\n';
  return text.str();
}

}  // namespace seston::bench
