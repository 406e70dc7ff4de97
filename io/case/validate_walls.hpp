// Checks a case's solids and faces, as far as the case alone allows.
#pragma once

#include "seston/case.hpp"

namespace seston {

inline constexpr std::size_t max_solids = 65000;

/// Throws InputError.
void validate_walls(const Case& settings);

/// The problem with inlets that do not cancel in a box without an outlet.
InputError unbalanced_inflow(const Case& settings, std::string_view inlet, double net_inflow);

}  // namespace seston
