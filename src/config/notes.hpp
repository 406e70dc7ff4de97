// What a valid case does that its user may not expect.
#pragma once

#include "src/config/resolve.hpp"

namespace seston {

/// Types without a pair, pairs that bonds switch off, and solids that the lattice barely resolves.
std::vector<std::string> case_notes(const ResolvedCase& resolved);

}  // namespace seston
