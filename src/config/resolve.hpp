// Fills in the defaults of a case, and checks it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "seston/case.hpp"
#include "src/config/usage.hpp"

namespace seston {

/// A case with nothing left open: it has the box's size and origin, the fluid's cells (and no
/// spacing), bulk viscosity, collision and precision, and each type's mass, friction (and no
/// radius), repulsion from walls and rotational diffusion (less the fluid's part), and all that
/// spheres leave open.
struct ResolvedCase {
  Case settings;
  std::int64_t particle_count = 0;
  PerKind<std::int64_t> group_counts{};
  std::vector<std::string> notes{};  ///< For the user, such as unused sections of a data file.
  double fastest_atom = 0;           ///< The highest speed in a data file.
  Usage usage{};

  /// In a run that Seston 0.1.0 began, a sphere acts through its beads alone: its surface repels
  /// nothing, and it feels its type's force, trap and oscillation once for each bead.
  bool has_bare_shells = false;

  /// A stage that keeps the fluid of a driven one counts as driven, as the flow may last for ever.
  bool inherits_flow = false;
};

/// Reads the data files' headers, calibrates bead radii and checks that the parameters are stable.
/// Collective; throws InputError.
ResolvedCase resolve(const Case& given, const Communicator& ranks);

/// The part of resolve() that reads no file. The box and the counts must be known. `earlier` is the
/// resolved case of the stage before. Local.
void fill_defaults(ResolvedCase& resolved, const Case* earlier = nullptr);

/// The case as the engine takes it, in which unused tables have no effect.
inline ResolvedCase without_unused(ResolvedCase resolved) {
  neutralize_unused(resolved.settings, resolved.usage);
  return resolved;
}

inline bool has_walls(const Case& settings) {
  return !settings.solids.empty() || settings.box.periodic != Vec3<bool>{true, true, true};
}

/// Whether two lengths are taken to be the same.
bool agree(double a, double b, double scale);
std::string to_text(const Double3& v);

/// The index of a named type or bond in its list, or the list's size if it is not there.
template <class Named>
std::size_t index_of(const std::vector<Named>& list, std::string_view name) {
  return std::ranges::find(list, name, &Named::name) - list.begin();
}

}  // namespace seston
