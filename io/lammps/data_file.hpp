// LAMMPS data files, read a share at a time so that no rank holds the whole system.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "seston/case.hpp"
#include "seston/state.hpp"

namespace seston::lammps {

/// How many atoms of each type a molecule has.
using Composition = std::map<int, std::int64_t>;

/// What a data file holds, after replication.
struct Summary {
  Double3 origin{};
  Double3 size{};
  Double3 tile_size{};  ///< Before replication.
  std::int64_t atom_count = 0;
  PerKind<std::int64_t> group_counts{};
  ParticleId largest_id = 0;
  bool has_velocities = false;
  bool has_image_flags = false;  ///< Whether any is not 0.
  double largest_speed = 0;
  std::vector<int> atom_types;                ///< Those in use, ascending; they count from 1.
  PerKind<std::vector<int>> group_types;      ///< Those in use, ascending.
  std::vector<std::optional<double>> masses;  ///< One for each of `atom_types`.

  /// With `rigid`, the compositions of the bodies. A free atom counts as a body of its own.
  std::set<Composition> rigid_compositions;
  std::vector<std::string> notes;  ///< Sections that are not used, and the like.
};

struct Atom {
  ParticleId id = 0;
  int type = 0;
  Double3 position{};  ///< As in the file, so possibly outside the box.
  Double3 velocity{};
  Int3 image{};
  std::int64_t molecule = 0;  ///< Distinct between replicas, except for 0.

  Double3 unwrapped(const Double3& size) const { return position + image.as<double>() * size; }
};

struct Share {
  std::vector<Atom> atoms;
  BondedGroups groups;  ///< Those of `atoms`, with the file's type numbers.
};

/// Reads the whole file once, in memory that grows only with its rigid molecules. Throws
/// InputError. An id that is used twice, and a bond or velocity of an atom that is not there, are
/// left for `check_ids` or `read_share` to find.
Summary summarize(const LammpsSource& source);

/// Throws InputError for what `summarize` leaves open, in part `index` of `count` of the ids. To
/// bound its memory it reads the file once for each `rows_at_once` of that part's rows.
void check_ids(const LammpsSource& source, const Summary& summary, int index, int count,
               std::int64_t rows_at_once = 1 << 23);

/// Reads share `index` of `count`. The shares are disjoint, of about equal size, and together the
/// whole system. Each is sorted by id. To replicate, it holds one copy besides, and corrects the
/// image flags of molecules along the `periodic` axes. Throws InputError, possibly for one share
/// alone.
Share read_share(const LammpsSource& source, const Summary& summary, int index, int count,
                 Vec3<bool> periodic = {true, true, true});

}  // namespace seston::lammps
