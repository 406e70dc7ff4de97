// The names under which a checkpoint holds its header.
#include "src/run/checkpoint.hpp"

#include <fmt/format.h>

#include "io/case/case_file.hpp"
#include "io/checksum.hpp"
#include "io/ranks.hpp"
#include "src/measure/stored_sums.hpp"
#include "src/run/file_names.hpp"
#include "src/setup/wall_defaults.hpp"

namespace seston {
namespace {

/// Files go by their number here, as the user's names may hold any character.
std::string file_checksum_name(std::size_t file) { return fmt::format("file_checksum_{}", file); }

std::filesystem::path checkpoint_at(const std::filesystem::path& path, MPI_Comm ranks) {
  const bool is_folder = on_first_rank(ranks, [&] { return is_present(path / "."); });
  return is_folder ? path / file_names::checkpoint : path;
}

Case stored_case(const ArchiveReader& archive, const std::string& name) {
  // With a folder in its name, the data file's path would be taken as relative to that.
  return parse_case(archive.text(name), archive.path().filename().string() + ':' + name);
}

}  // namespace

void write_header(ArchiveWriter& archive, const RunRecord& record, const Engine::Clock& clock,
                  const Units& units) {
  archive.add_integer("step", clock.step);
  archive.add_real("time", static_cast<double>(clock.step) * record.given.run.dt);
  archive.add_integer("noise_offset", clock.noise_offset);
  archive.add_integer("coupling_passes", clock.coupling_passes);
  archive.add_real("unit_length", units.length);
  archive.add_real("unit_time", units.time);
  archive.add_real("unit_mass", units.mass);
  archive.add_integer("particle_count", record.resolved.particle_count);
  archive.add_integer("bond_count", record.resolved.bond_count);
  archive.add_integer("parent", static_cast<std::int64_t>(record.parent));
  const std::vector<InputFile> files = input_files(record.given);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto found = record.file_checksums.find(files[i].key);
    if (found == record.file_checksums.end()) continue;
    archive.add_integer(file_checksum_name(i), static_cast<std::int64_t>(found->second));
  }
  if (!clock.wall_loads.empty()) write_sums(archive, "walls/loads", clock.wall_loads);
  archive.add_text("case", to_toml(record.given));
  archive.add_text("resolved_case", to_toml(record.resolved.settings));
}

Checkpoint::Checkpoint(const std::filesystem::path& path, MPI_Comm ranks)
    : archive(checkpoint_at(path, ranks), ranks) {
  clock.step = archive.integer("step");
  clock.noise_offset = archive.integer("noise_offset");
  clock.coupling_passes = static_cast<int>(archive.integer("coupling_passes"));
  units = {archive.real("unit_length"), archive.real("unit_time"), archive.real("unit_mass")};
  record.given = stored_case(archive, "case");
  record.resolved.settings = stored_case(archive, "resolved_case");
  record.resolved.particle_count = archive.integer("particle_count");
  record.resolved.bond_count = archive.integer("bond_count");
  record.parent = archive.integer("parent");
  const std::vector<InputFile> files = input_files(record.given);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (archive.has(file_checksum_name(i)))
      record.file_checksums[files[i].key] = archive.integer(file_checksum_name(i));
  }
  if (!has_walls(record.given)) return;
  clock.wall_loads.resize(archive.shape("walls/loads").at(0));
  read_sums(archive, "walls/loads", clock.wall_loads);
}

std::map<std::string, std::uint64_t> file_checksums(const Case& settings, MPI_Comm ranks) {
  std::map<std::string, std::uint64_t> checksums;
  for (const InputFile& file : input_files(settings)) {
    if (!on_first_rank(ranks, [&] { return is_present(file.path); })) continue;
    checksums[file.key] = on_first_rank(ranks, [&] { return checksum_of_file(file.path); });
  }
  return checksums;
}

}  // namespace seston
