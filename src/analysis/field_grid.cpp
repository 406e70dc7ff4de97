// From a case's stride and slices to nodes.
#include "src/analysis/field_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/config/fluid_limits.hpp"

namespace seston {

std::optional<FieldGrid> field_grid(const Case& resolved) {
  const OutputSettings& output = resolved.output;
  if (!resolved.fluid || output.fields_every == 0) return std::nullopt;
  const Int3& cells = *resolved.fluid->cells;
  const double spacing = lattice_spacing(resolved);

  FieldGrid grid{.stride = output.fields_stride, .spacing = spacing * output.fields_stride};
  for (int axis = 0; axis < 3; ++axis) {
    const double low = (*resolved.box.origin)[axis];
    const double high = low + (*resolved.box.size)[axis];
    grid.count[axis] = (cells[axis] - 1) / grid.stride + 1;
    if (const std::optional<double>& slice = output.fields_slice[axis]) {
      if (*slice < low || *slice > high) {
        throw resolved.error(
            fmt::format("output.fields_slice_{}", "xyz"[axis]),
            fmt::format("{} is outside the box; give a value from {} to {}", *slice, low, high));
      }
      grid.first[axis] = std::min(static_cast<int>((*slice - low) / spacing), cells[axis] - 1);
      grid.count[axis] = 1;
    }
    grid.origin[axis] = low + (grid.first[axis] + 0.5) * spacing;
  }
  return grid;
}

}  // namespace seston
