// Gathers a data file's rows into a summary, or into one share of the system.
#include "io/lammps/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <tuple>

#include "io/lammps/replicate.hpp"
#include "io/lammps/sections.hpp"

namespace seston::lammps {
namespace {

/// Fibonacci hashing, which spreads ids evenly even if they have a common stride.
int owner_of(ParticleId id, int count) {
  const std::uint64_t hash = static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15 >> 32;
  return static_cast<int>(hash * count >> 32);
}

/// A row, with the id of the atom that it is about.
template <class T>
struct Row {
  ParticleId id;
  std::int64_t line;
  T value;

  bool operator<(const Row& other) const {
    return std::tie(id, line) < std::tie(other.id, other.line);
  }
};

template <class T>
void sort_and_check_unique(const LammpsSource& source, std::vector<Row<T>>& rows,
                           std::string_view section) {
  std::sort(rows.begin(), rows.end());
  const auto twin = std::ranges::adjacent_find(rows, {}, &Row<T>::id);
  if (twin == rows.end()) return;
  throw error_at(
      source.file, std::next(twin)->line,
      fmt::format("id {} is in {} twice, here and on line {}", twin->id, section, twin->line));
}

/// Calls `action(atom, row's value)` for each row. Both lists are sorted by id.
template <class T>
void join(const LammpsSource& source, std::vector<Atom>& atoms, const std::vector<Row<T>>& rows,
          auto action) {
  auto atom = atoms.begin();
  for (const Row<T>& row : rows) {
    while (atom != atoms.end() && atom->id < row.id) ++atom;
    if (atom == atoms.end() || atom->id != row.id) {
      throw error_at(source.file, row.line,
                     fmt::format("there is no atom with id {} in Atoms", row.id));
    }
    action(*atom, row.value);
  }
}

/// A share of the file as it stands, sorted by id, and the file's header.
std::pair<Share, Header> read_rows(const LammpsSource& source, int index, int count) {
  std::vector<Row<Atom>> atoms;
  std::vector<Row<Double3>> velocities;
  PerKind<std::vector<Row<GroupMember>>> members;
  const auto keep = [&](auto& rows, ParticleId id, std::int64_t line, const auto& value) {
    if (owner_of(id, count) == index) rows.push_back({id, line, value});
  };
  const Contents contents = read_sections(
      source, {[&](const Atom& atom, std::int64_t line) { keep(atoms, atom.id, line, atom); },
               [&](ParticleId id, const Double3& velocity, std::int64_t line) {
                 keep(velocities, id, line, velocity);
               },
               [&](const BondedKind& kind, const BondedGroup& group, std::int64_t line) {
                 for (int k = 0; k < kind.size; ++k)
                   keep(members[kind], group.particles[k], line, member_of(kind, group, k));
               }});
  sort_and_check_unique(source, atoms, "Atoms");
  sort_and_check_unique(source, velocities, "Velocities");

  Share share;
  share.atoms.reserve(atoms.size());
  for (const Row<Atom>& row : atoms) share.atoms.push_back(row.value);
  atoms = decltype(atoms){};
  join(source, share.atoms, velocities,
       [](Atom& atom, const Double3& velocity) { atom.velocity = velocity; });
  for (const BondedKind& kind : bonded_kinds) {
    std::sort(members[kind].begin(), members[kind].end());
    share.groups[kind].reserve(members[kind].size());
    join(source, share.atoms, members[kind],
         [&](Atom& /*atom*/, const GroupMember& member) { share.groups[kind].push_back(member); });
  }
  return {std::move(share), contents.header};
}

/// Throws unless the ids, molecules and bonded groups of all copies can be counted.
void check_copies(const LammpsSource& source, const Summary& file, std::int64_t largest_molecule) {
  const Int3& copies = source.replicate;
  const std::int64_t most = max_particle_id / std::max({file.largest_id, file.atom_count,
                                                        std::ranges::max(file.group_counts),
                                                        largest_molecule, std::int64_t{1}});
  if (std::min({copies.x, copies.y, copies.z}) >= 1 && copies.x <= most / copies.y / copies.z)
    return;
  throw InputError(
      fmt::format("{}: replicate = [{}, {}, {}] must make from 1 to {} copies, as ids end at {}",
                  source.file.string(), copies.x, copies.y, copies.z, most, max_particle_id));
}

}  // namespace

Summary summarize(const LammpsSource& source) {
  Summary summary;
  std::set<int> atom_types;
  PerKind<std::set<int>> group_types;
  std::int64_t largest_molecule = 0;
  std::map<std::int64_t, Composition> molecules;
  const Contents contents = read_sections(
      source, {[&](const Atom& atom, std::int64_t /*line*/) {
                 summary.largest_id = std::max(summary.largest_id, atom.id);
                 largest_molecule = std::max(largest_molecule, std::abs(atom.molecule));
                 atom_types.insert(atom.type);
                 if (source.rigid) ++molecules[atom.molecule][atom.type];
                 summary.has_image_flags |= atom.image != Int3{};
               },
               [&](ParticleId /*id*/, const Double3& velocity, std::int64_t /*line*/) {
                 summary.has_velocities = true;
                 summary.largest_speed =
                     std::max(summary.largest_speed, std::sqrt(dot(velocity, velocity)));
               },
               [&](const BondedKind& kind, const BondedGroup& group, std::int64_t /*line*/) {
                 group_types[kind].insert(group.type);
               }});
  summary.origin = contents.header.origin;
  summary.tile_size = contents.header.size;
  summary.size = contents.header.size * source.replicate.as<double>();
  summary.atom_count = contents.header.atom_count;
  summary.group_counts = contents.header.group_counts;
  check_copies(source, summary, largest_molecule);
  summary.atom_count *= product(source.replicate);
  summary.largest_id *= product(source.replicate);
  summary.atom_types.assign(atom_types.begin(), atom_types.end());
  for (const BondedKind& kind : bonded_kinds) {
    summary.group_counts[kind] *= product(source.replicate);
    summary.group_types[kind].assign(group_types[kind].begin(), group_types[kind].end());
  }
  for (const int type : atom_types) {
    const auto mass = contents.masses.find(type);
    summary.masses.push_back(mass == contents.masses.end() ? std::nullopt
                                                           : std::optional(mass->second));
  }
  for (const auto& [type, count] : molecules[0])
    summary.rigid_compositions.insert(Composition{{type, 1}});
  molecules.erase(0);
  for (const auto& [number, composition] : molecules)
    summary.rigid_compositions.insert(composition);
  summary.notes = contents.notes;
  return summary;
}

void check_ids(const LammpsSource& source, const Summary& summary, int index, int count,
               std::int64_t rows_at_once) {
  std::int64_t rows = 2 * summary.atom_count;
  for (const BondedKind& kind : bonded_kinds) rows += kind.size * summary.group_counts[kind];
  rows /= product(source.replicate);
  const auto passes = static_cast<int>(rows / count / rows_at_once + 1);
  for (int pass = 0; pass < passes; ++pass)
    read_rows(source, index * passes + pass, count * passes);
}

Share read_share(const LammpsSource& source, const Summary& summary, int index, int count,
                 Vec3<bool> periodic) {
  const std::int64_t copies = product(source.replicate);
  auto [share, header] = copies == 1 ? read_rows(source, index, count) : read_rows(source, 0, 1);
  for (std::int64_t& groups : header.group_counts) groups *= copies;
  if (header.atom_count * copies != summary.atom_count ||
      header.group_counts != summary.group_counts) {
    throw InputError(fmt::format("{}: the file changed while it was read", source.file.string()));
  }
  if (copies == 1) return std::move(share);
  return replicate(std::move(share), {header.size, periodic, summary.has_image_flags}, source,
                   index, count);
}

}  // namespace seston::lammps
