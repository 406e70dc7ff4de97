// Settles everything that a case leaves open.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "seston/case.hpp"

namespace seston {

/// A case with nothing left open: it has the box's size and origin, the fluid's cells (and no
/// spacing), bulk viscosity, collision and precision, and each type's mass, friction (and no
/// radius) and repulsion from walls.
struct ResolvedCase {
  Case settings;
  std::int64_t particle_count = 0;
  std::int64_t bond_count = 0;
  std::vector<std::string> notes;  ///< For the user, such as unused sections of a data file.
};

/// Reads the data files' headers, calibrates bead radii and checks that the parameters are stable.
/// Collective; throws InputError.
ResolvedCase resolve(const Case& given, MPI_Comm ranks);

/// The same for a new stage, whose box and particles are those of an earlier run. It opens no file.
ResolvedCase resolve_stage(const Case& given, const ResolvedCase& earlier);

/// The place of a named type or bond in its list, or the list's size if it is not there.
template <class Named>
std::size_t index_of(const std::vector<Named>& list, std::string_view name) {
  return std::ranges::find(list, name, &Named::name) - list.begin();
}

}  // namespace seston
