// Checks a case's particle types.
#pragma once

#include "seston/case.hpp"

namespace seston {

/// Throws InputError.
void validate_types(const Case& settings);

}  // namespace seston
