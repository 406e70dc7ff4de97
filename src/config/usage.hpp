// Finds the tables that no particle uses. Such a table has no effect on the run or on its limits.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/lammps/data_file.hpp"
#include "seston/case.hpp"

namespace seston {

struct Usage {
  std::set<std::string> unused;  ///< Tables of types, bonds and angles, such as "bonds.spring".

  /// For each type that only a rigid data file has, the mass of the lightest body with it.
  std::map<std::string, double> body_masses;

  bool has(const ParticleType& type) const { return !unused.contains("types." + type.name); }
  template <const BondedKind& Kind, class Potential>
  bool has(const BondedSettings<Kind, Potential>& table) const {
    return !unused.contains(Kind.plural + ('.' + table.name));
  }
  bool has(const PairSettings& pair) const {
    return !unused.contains("types." + pair.types[0]) && !unused.contains("types." + pair.types[1]);
  }
};

/// `file` is the summary of the case's data file, and empty without one.
Usage find_usage(const Case& settings, const lammps::Summary& file);

/// For a new stage, which keeps the particles of `before`.
Usage usage_in_stage(const Case& settings, const Case& before, Usage usage);

/// Removes the unused pairs. Unused types, bonds and angles keep their names and numbers,
/// and take from a used one the values that set ranges, scales and limits.
void neutralize_unused(Case& settings, const Usage& usage);

/// For a checkpoint: a number for each type, bond and angle. It is -1 if the table is unused, and
/// otherwise its entry of `body_masses` or 0. The list is empty if all would be 0.
std::vector<double> to_numbers(const Usage& usage, const Case& settings);
Usage usage_from(const std::vector<double>& numbers, const Case& settings);

}  // namespace seston
