// seston inspect
#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/case/case_file.hpp"
#include "io/case/schema.hpp"
#include "io/results/fingerprint.hpp"
#include "src/cli/command.hpp"
#include "src/simulation/checkpoint.hpp"
#include "src/simulation/world.hpp"

namespace seston::cli {
namespace {

void add_options(po::options_description& options) {
  options.add_options()("case", "only print the case file that it holds");
}

std::string describe(const Checkpoint& checkpoint) {
  const ArchiveReader& archive = checkpoint.archive;
  const ResolvedCase& resolved = checkpoint.record.resolved;
  const Double3& box = *resolved.settings.box.size;
  std::string text = fmt::format("{} is intact: all checksums agree.\n", archive.path().string());
  const auto add = [&](std::string_view label, const auto& value) {
    text += fmt::format("  {:<16}{}\n", label, value);
  };
  add("format version", archive.integer("format_version"));
  add("step", fmt::format("{} of {}", checkpoint.clock.step, resolved.settings.run.steps));
  add("time", fmt::format("{:.12g}", archive.real("time")));
  add("box", fmt::format("{:g} x {:g} x {:g}", box.x, box.y, box.z));
  if (const auto& fluid = resolved.settings.fluid) {
    const auto precisions = schema::words_for(Precision{});
    add("fluid", fmt::format("{} x {} x {} nodes in {} precision", fluid->cells->x, fluid->cells->y,
                             fluid->cells->z, precisions[static_cast<int>(*fluid->precision)]));
  } else {
    add("fluid", "none");
  }
  add("particles", resolved.particle_count);
  add("bonds", resolved.group_counts[bond_kind]);
  add("fingerprint", fmt::format("{:016x}", archive.fingerprint()));
  if (checkpoint.record.parent != 0) {
    add("stage after", fmt::format("{:016x}", checkpoint.record.parent));
  }
  return text;
}

std::string describe_frames(const std::filesystem::path& path) {
  try {
    const std::uint64_t sum = world().on_first_rank([&] { return fingerprint_of_arrays(path); });
    return fmt::format("{} is readable.\n  {:<16}{:016x}\n", path.string(), "fingerprint", sum);
  } catch (const RunError& error) {
    throw InputError(fmt::format("{} is not readable: {}", path.string(), error.what()));
  }
}

ExitStatus execute(const std::vector<std::string>& operands, const po::variables_map& values) {
  const std::filesystem::path path = operands[0];
  if (path.extension() == ".h5md" || path.extension() == ".vtkhdf") {
    if (values.contains("case")) throw InputError("--case: needs a checkpoint");
    print(world(), describe_frames(path));
    return success;
  }
  const Checkpoint checkpoint(path, world());
  if (values.contains("case")) {
    print(world(), to_toml(checkpoint.record.given));
  } else {
    checkpoint.archive.verify();
    print(world(), describe(checkpoint));
  }
  return success;
}

}  // namespace

extern const Command inspect_command{
    "inspect",
    "verify a checkpoint and summarise it",
    "CHECKPOINT",
    "Reads all of the file CHECKPOINT, or of the checkpoint in that folder, verifies its\n"
    "checksums and summarises it. The exit status is 2 if it is damaged. For a .h5md or .vtkhdf\n"
    "file, it prints a fingerprint of the values.",
    add_options,
    execute};

}  // namespace seston::cli
