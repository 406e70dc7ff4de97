// The names under which a checkpoint holds its header.
#include "src/simulation/checkpoint.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "io/case/case_file.hpp"
#include "io/checksum.hpp"
#include "src/analysis/stored_sums.hpp"
#include "src/config/spheres.hpp"

#include "io/results/file_names.hpp"

namespace seston {
namespace {

/// Files go by their number here, as the user's names may hold any character.
std::string file_checksum_name(std::size_t file) { return fmt::format("file_checksum_{}", file); }

std::string count_name(const BondedKind& kind) { return fmt::format("{}_count", kind.name); }

Case stored_case(const ArchiveReader& archive, const std::string& name) {
  // With a folder in its name, the data file's path would be taken as relative to that.
  return parse_case(archive.text(name), archive.path().name() + ':' + name);
}

void write_offset(ArchiveWriter& archive, const std::string& name,
                  const LeesEdwardsOffset& offset) {
  archive.add_integer(name + "_laps", offset.whole_boxes);
  archive.add_integer(name + "_ticks", offset.ticks);
}

LeesEdwardsOffset read_offset(const ArchiveReader& archive, const std::string& name) {
  return {archive.integer(name + "_laps"), archive.integer(name + "_ticks")};
}

std::vector<double> sums_if_any(const ArchiveReader& archive, const std::string& name) {
  if (!archive.has(name)) return {};
  std::vector<double> sums(archive.shape(name).at(0));
  read_sums(archive, name, sums);
  return sums;
}

}  // namespace

FilePath checkpoint_at(const FilePath& path, const Communicator& ranks) {
  const bool is_folder = ranks.on_first_rank([&] {
    refresh_names(path.actual());
    return is_present(path / ".");
  });
  return is_folder ? path / file_names::checkpoint : path;
}

void write_header(ArchiveWriter& archive, const RunRecord& record, const Clock& clock,
                  const LeesEdwardsOffset& offset, const Units& units) {
  archive.add_integer("physics_version", physics_version);
  archive.add_integer("step", clock.step);
  archive.add_real("time", static_cast<double>(clock.step) * record.given.run.dt);
  archive.add_integer("noise_offset", clock.noise_offset);
  archive.add_integer("coupling_passes", clock.coupling_iterations);
  archive.add_real("unit_length", units.length);
  archive.add_real("unit_time", units.time);
  archive.add_real("unit_mass", units.mass);
  archive.add_integer("particle_count", record.resolved.particle_count);
  for (const BondedKind& kind : bonded_kinds)
    if (const std::int64_t count = record.resolved.group_counts[kind];
        count > 0 || kind == bond_kind)
      archive.add_integer(count_name(kind), count);
  archive.add_integer("parent", static_cast<std::int64_t>(record.parent));
  const std::vector<InputFile> files = input_files(record.given);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto found = record.file_checksums.find(files[i].key);
    if (found == record.file_checksums.end()) continue;
    archive.add_integer(file_checksum_name(i), static_cast<std::int64_t>(found->second));
  }
  const std::vector<double> usage = to_numbers(record.resolved.usage, record.resolved.settings);
  if (!usage.empty()) write_sums(archive, "usage", usage);
  for (const auto& [name, sums] : carried_sums)
    if (!(clock.*sums).empty()) write_sums(archive, name, clock.*sums);
  if (record.resolved.inherits_flow) archive.add_integer("inherits_flow", 1);
  if (clock.is_stabilized) archive.add_integer("stabilized", 1);
  if (has_spheres(record.resolved.settings) && !record.resolved.has_bare_shells)
    archive.add_integer("sphere_contacts", 1);
  if (record.given.shear) {
    write_offset(archive, "slide", offset);
    write_offset(archive, "first_slide", clock.first_offset);
  }
  archive.add_text("case", to_toml(record.given));
  archive.add_text("resolved_case", to_toml(record.resolved.settings));
}

Checkpoint::Checkpoint(const FilePath& path, const Communicator& ranks)
    : archive(checkpoint_at(path, ranks), ranks) {
  clock.step = archive.integer("step");
  clock.noise_offset = archive.integer("noise_offset");
  clock.coupling_iterations = static_cast<int>(archive.integer("coupling_passes"));
  units = {archive.real("unit_length"), archive.real("unit_time"), archive.real("unit_mass")};
  record.given = stored_case(archive, "case");
  record.resolved.settings = stored_case(archive, "resolved_case");
  record.resolved.particle_count = archive.integer("particle_count");
  for (const BondedKind& kind : bonded_kinds)
    if (archive.has(count_name(kind)))
      record.resolved.group_counts[kind] = archive.integer(count_name(kind));
  record.resolved.usage = usage_from(sums_if_any(archive, "usage"), record.resolved.settings);
  record.parent = archive.integer("parent");
  const std::vector<InputFile> files = input_files(record.given);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (archive.has(file_checksum_name(i)))
      record.file_checksums[files[i].key] = archive.integer(file_checksum_name(i));
  }
  if (archive.has("last_row")) last_row = archive.text("last_row");
  for (const auto& [name, sums] : carried_sums) clock.*sums = sums_if_any(archive, name);
  record.resolved.inherits_flow = archive.has("inherits_flow");
  clock.is_stabilized = archive.has("stabilized");
  clock.holds_velocities = archive.has("particles/held_velocity");
  record.resolved.has_bare_shells =
      has_spheres(record.resolved.settings) && !archive.has("sphere_contacts");
  if (!record.given.shear) return;
  offset = read_offset(archive, "slide");
  clock.first_offset = read_offset(archive, "first_slide");
}

std::map<std::string, std::uint64_t> file_checksums(const Case& settings,
                                                    const Communicator& ranks) {
  std::map<std::string, std::uint64_t> checksums;
  for (const InputFile& file : input_files(settings)) {
    if (!ranks.on_first_rank([&] { return is_present(file.path); })) continue;
    checksums[file.key] = ranks.on_first_rank([&] { return checksum_of_file(file.path); });
  }
  return checksums;
}

void require_same_files(const Case& given, const Checkpoint& checkpoint, std::string_view remedy) {
  const auto& stored = checkpoint.record.file_checksums;
  if (stored.empty()) return;
  for (const auto& [key, sum] : file_checksums(given, checkpoint.archive.ranks())) {
    if (stored.contains(key) && stored.at(key) != sum) {
      throw given.error(key, fmt::format("is not the file that {} began with. {}",
                                         checkpoint.archive.path().string(), remedy));
    }
  }
}

}  // namespace seston
