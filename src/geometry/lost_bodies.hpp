// Finds the bodies of STL files that are too small for the lattice.
#pragma once

#include <string>

#include "src/geometry/solids.hpp"

namespace seston {

/// A line of warning for each solid with bodies that no link of the fluid meets. They are not
/// refused, as a scanned sample may have many harmless specks.
std::string lost_body_warnings(const Case& resolved, const Solids& solids);

}  // namespace seston
