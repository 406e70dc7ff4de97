// Refuses, from their volumes alone, generated particles that cannot fit into the box.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// The overlap that may remain between generated particles, as a fraction of the contact distance.
inline constexpr double max_start_overlap = 0.2;

/// Solids count if the model has them. Throws InputError.
void check_room(const Case& settings, const Model& model);

}  // namespace seston
