// Which nodes go into fields.vtkhdf.
#pragma once

#include <optional>

#include "io/results/fields_file.hpp"
#include "seston/case.hpp"

namespace seston {

/// Empty if a resolved case writes no fields. Throws InputError for a slice outside the box.
std::optional<FieldGrid> field_grid(const Case& resolved);

}  // namespace seston
