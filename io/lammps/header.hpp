// The header of a data file: its counts, its box and the range of its types.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/lammps/lines.hpp"
#include "seston/bonded_groups.hpp"
#include "seston/vec3.hpp"

namespace seston::lammps {

/// The types of atoms, or of one bonded kind.
struct Types {
  std::string_view name;
  std::int64_t count = 0;
  std::map<std::string, int, std::less<>> labels{};

  /// The type that a number or label stands for.
  std::optional<int> find(std::string_view word) const;

  /// The type in a column of the current line. Throws InputError.
  int read(const Lines& lines, std::size_t column) const;
};

struct Header {
  std::int64_t atom_count = 0;
  PerKind<std::int64_t> group_counts{};
  Types atom_types{"atom"};
  PerKind<Types> group_types{};
  Double3 origin{};
  Double3 size{};
};

/// Leaves `lines` on the first section's heading. Throws InputError.
Header read_header(Lines& lines);

/// Why a file with `things`, such as "impropers", is refused, and what to do about it.
std::string unsupported_problem(std::string_view things);

/// Whether `things`, in lower case, are a count and a section that would change the physics.
bool is_unsupported(std::string_view things);

}  // namespace seston::lammps
