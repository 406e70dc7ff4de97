// Refuses, from their volumes alone, generated particles that cannot fit into the box.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// Solids count if the model has them. Throws InputError.
void check_room(const Case& settings, const Model& model);

}  // namespace seston
