#include "src/config/usage.hpp"

#include <algorithm>

#include "src/config/spheres.hpp"

namespace seston {
namespace {

std::vector<std::string> tables_of(const Case& settings) {
  std::vector<std::string> tables;
  for (const ParticleType& type : settings.types) tables.push_back("types." + type.name);
  for_each_bonded_kind([&](const BondedKind& kind, auto list) {
    for (const auto& table : settings.*list) tables.push_back(kind.plural + ('.' + table.name));
  });
  return tables;
}

/// Strikes out the tables that each source of particles uses.
struct UseFinder {
  Usage& usage;
  const lammps::Summary& file;

  void mark_type(const std::string& name, std::int64_t count) const {
    if (count == 0) return;
    usage.unused.erase("types." + name);
    usage.body_masses.erase(name);
  }

  void operator()(const ListSource& list) const {
    mark_type(list.type, std::ssize(list.positions));
  }
  void operator()(const RandomSource& random) const { mark_type(random.type, random.count); }
  void operator()(const SphereSource& spheres) const {
    mark_type(spheres.type, sphere_count(spheres));
  }

  void operator()(const ChainSource& chains) const {
    mark_type(chains.type, chains.count);
    for (const BondedKind& kind : bonded_kinds)
      if (chains.group_count(kind) > 0)
        usage.unused.erase(kind.plural + ('.' + *chains.type_of(kind)));
  }

  void operator()(const LammpsSource& /*source*/) const {
    for (const int type : file.atom_types) usage.unused.erase("types." + std::to_string(type));
    for (const BondedKind& kind : bonded_kinds)
      for (const int type : file.group_types[kind])
        usage.unused.erase(kind.plural + ('.' + std::to_string(type)));
  }
};

std::map<std::string, double> lightest_bodies(const Case& settings, const lammps::Summary& file) {
  std::map<std::string, double> lightest;
  for (const lammps::Composition& composition : file.rigid_compositions) {
    double mass = 0;
    for (const auto& [type, count] : composition)
      mass += double(count) *
              settings.types[index_of(settings.types, std::to_string(type))].mass.value_or(1);
    for (const auto& [type, count] : composition) {
      double& least = lightest.try_emplace(std::to_string(type), mass).first->second;
      least = std::min(least, mass);
    }
  }
  return lightest;
}

/// Calls `copy(unused, used)` for each unused table, with the first one that is used.
template <class Named>
void overwrite_unused(std::vector<Named>& tables, const Usage& usage, const auto& copy) {
  const auto used =
      std::ranges::find_if(tables, [&](const Named& table) { return usage.has(table); });
  for (Named& table : tables)
    if (used != tables.end() && !usage.has(table)) copy(table, *used);
}

}  // namespace

Usage find_usage(const Case& settings, const lammps::Summary& file) {
  const std::vector<std::string> tables = tables_of(settings);
  Usage usage{{tables.begin(), tables.end()}, lightest_bodies(settings, file)};
  for (const ParticleSource& source : settings.particles)
    std::visit(UseFinder{usage, file}, source.kind);
  return usage;
}

Usage usage_in_stage(const Case& settings, const Case& before, Usage usage) {
  const std::vector<std::string> listed = tables_of(before);
  const std::set<std::string> earlier(listed.begin(), listed.end());
  for (const std::string& table : tables_of(settings))
    if (!earlier.contains(table)) usage.unused.insert(table);
  return usage;
}

void neutralize_unused(Case& settings, const Usage& usage) {
  std::erase_if(settings.pairs, [&](const PairSettings& pair) { return !usage.has(pair); });
  overwrite_unused(settings.types, usage, [](ParticleType& type, const ParticleType& used) {
    type.mass = used.mass;
    type.friction = used.friction;
    type.radius = used.radius;
    type.wall_distance = used.wall_distance;
    type.wall_epsilon = used.wall_epsilon;
    type.dipole_length = 0;
  });
  const auto copy_potential = [](auto& table, const auto& used) {
    table.potential = used.potential;
  };
  for (BondSettings& bond : settings.bonds)
    if (!usage.has(bond)) bond.potential = HarmonicSettings{};  // if no bond is used
  for_each_bonded_kind([&](const BondedKind&, auto tables) {
    overwrite_unused(settings.*tables, usage, copy_potential);
  });
}

std::vector<double> to_numbers(const Usage& usage, const Case& settings) {
  if (usage.unused.empty() && usage.body_masses.empty()) return {};
  std::vector<double> numbers;
  for (const std::string& table : tables_of(settings))
    numbers.push_back(usage.unused.contains(table) ? -1 : 0);
  for (const auto& [type, mass] : usage.body_masses) numbers[index_of(settings.types, type)] = mass;
  return numbers;
}

Usage usage_from(const std::vector<double>& numbers, const Case& settings) {
  const std::vector<std::string> tables = tables_of(settings);
  Usage usage;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (numbers[k] < 0) usage.unused.insert(tables.at(k));
    if (numbers[k] > 0) usage.body_masses[settings.types.at(k).name] = numbers[k];
  }
  return usage;
}

}  // namespace seston
