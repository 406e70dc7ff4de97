#include "src/setup/collision_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/setup/fluid_limits.hpp"
#include "src/setup/spheres.hpp"

namespace seston {

CollisionChoice choose_collision(const Case& settings) {
  const double viscosity = LatticeFluid(settings).viscosities.shear;
  if (viscosity > 1 && has_spheres(settings))
    return {CollisionKind::trt,
            "at this viscosity the regularized one would slip through the spheres"};
  if (!has_walls(settings)) return {CollisionKind::regularized, "there are no walls"};
  if (!settings.solids.empty())
    return {CollisionKind::trt, "the flow past solids then does not depend on the time step"};
  const Int3 cells = *settings.fluid->cells;

  // The regularised collision makes the flow through a slit of H cells wrong by
  // 1.5 (8 viscosity - 1) / H^2.
  int gap = std::max({cells.x, cells.y, cells.z});
  for (int a = 0; a < 3; ++a) gap = settings.box.periodic[a] ? gap : std::min(gap, cells[a]);
  const double error = 1.5 * std::abs(8 * viscosity - 1) / (double(gap) * gap);
  constexpr double tolerance = 1e-3;
  if (error < tolerance)
    return {CollisionKind::regularized, "it places these walls to within 0.1% of the flow"};
  return {CollisionKind::trt,
          fmt::format("the regularized one would be {:.2g}% off in a gap of {} cells", 100 * error,
                      gap)};
}

}  // namespace seston
