// seston check
#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/lammps/data_file.hpp"
#include "src/analysis/correlator.hpp"
#include "src/cli/command.hpp"
#include "src/config/model.hpp"
#include "src/config/summary.hpp"
#include "src/geometry/survey.hpp"
#include "src/init/start.hpp"

#include "src/simulation/impl.hpp"
#include "src/simulation/world.hpp"

namespace seston::cli {
namespace {

void add_options(po::options_description& options) {
  options.add_options()("ranks", po::value<int>()->value_name("N"),
                        "the number of ranks to plan for; by default, that of --grid or 1");
  options.add_options()("geometry", po::value<std::string>()->value_name("FILE.vtkhdf"),
                        "write the solids to this file, for ParaView");
  add_case_options(options);
}

/// Finds what a run would find only when it loads the particles.
void check_data_files(const Case& settings) {
  for (const ParticleSource& source : settings.particles) {
    const auto* data = std::get_if<LammpsSource>(&source.kind);
    if (data == nullptr) continue;
    world().collectively([&] {
      lammps::check_ids(*data, lammps::summarize(*data), world().rank(), world().size());
    });
  }
}

std::string describe_correlations(const ResolvedCase& resolved, std::int64_t ranks) {
  const OutputSettings& output = resolved.settings.output;
  const std::int64_t steps = resolved.settings.run.steps - output.averages_from;
  if (output.correlations_every == 0 || steps < 0) return "";
  const double bytes = Correlator::bytes_per_point(steps / output.correlations_every + 1) *
                       static_cast<double>(resolved.particle_count);
  return fmt::format("history    about {:.3g} GB more a rank, for the beads' correlations\n",
                     bytes / 1e9 / static_cast<double>(ranks));
}

/// The file is written before the checks, as it helps most when they fail.
std::string inspect_geometry(const ResolvedCase& resolved, const Solids& solids,
                             const po::variables_map& values) {
  if (values.contains("geometry")) {
    const std::filesystem::path file = values["geometry"].as<std::string>();
    if (file.extension() != ".vtkhdf") {
      throw InputError(fmt::format("--geometry: {} must end in .vtkhdf, by which ParaView knows it",
                                   file.string()));
    }
    write_geometry(file, resolved.settings, solids, world());
  }
  return survey_geometry(resolved.settings, solids, world());
}

/// Checks the given positions on one rank. For a large case it only returns a note.
std::string check_positions(const ResolvedCase& resolved, const Model& model) {
  constexpr std::int64_t max_particles = 1'000'000;
  const auto gives_positions = [](const ParticleSource& source) {
    return std::holds_alternative<LammpsSource>(source.kind) ||
           std::holds_alternative<ListSource>(source.kind);
  };
  if (std::ranges::none_of(resolved.settings.particles, gives_positions)) return "";
  if (resolved.particle_count > max_particles) {
    return fmt::format(
        "note       with over {} particles, only a run checks for overlaps and for bonds through "
        "walls; run.steps = 0 is enough\n",
        max_particles);
  }
  world().on_first_rank([&] { check_given_positions(resolved, model); });
  return "";
}

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& values) {
  constexpr std::int64_t max_ranks = 1 << 24;
  const Placement placement = placement_from(values);
  const std::int64_t ranks = values.contains("ranks") ? values["ranks"].as<int>()
                             : placement.grid         ? product(*placement.grid)
                                                      : world().size();
  if (ranks < 1 || ranks > max_ranks) {
    throw InputError(fmt::format("--ranks: {} is not from 1 to {}", ranks, max_ranks));
  }
  const ResolvedCase resolved = resolve(case_from(operands[0], values, world()), world());
  check_output(resolved.settings);
  check_data_files(resolved.settings);
  const std::string summary = summarize(resolved, static_cast<int>(ranks), placement);
  Model model = make_model(resolved);
  std::shared_ptr<const Solids> solids;
  world().collectively([&] { solids = std::make_shared<Solids>(resolved.settings, model.units); });
  const std::string geometry = inspect_geometry(resolved, *solids, values);
  if (has_walls(resolved.settings)) model.solids = solids;
  const std::string unchecked = check_positions(resolved, model);
  print(world(), summary + unchecked + describe_correlations(resolved, ranks) + geometry);
  return success;
}

}  // namespace

extern const Command check_command{
    "check",
    "check a case and summarise it, without running it",
    "CASE",
    "Prints the lattice units, stability numbers, bead radii, blocks, memory and porosity of the\n"
    "case file CASE, or says what is wrong with it. It runs nothing.",
    add_options,
    execute};

}  // namespace seston::cli
