#include "src/setup/wall_defaults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/setup/fluid_limits.hpp"
#include "src/setup/potentials.hpp"
#include "src/setup/spheres.hpp"

namespace seston {

namespace {

bool is_driven(const Case& settings) {
  const auto moves = [](const SolidSettings& solid) {
    return solid.velocity != Double3{} || solid.angular_velocity != Double3{};
  };
  return settings.fluid && (settings.fluid->force_density != Double3{} ||
                            settings.fluid->initial_velocity != Double3{} ||
                            !settings.faces.empty() || std::ranges::any_of(settings.solids, moves));
}

/// The force with which the case itself may press a particle of this type against a wall.
double strongest_push(const Case& settings, const ParticleType& type) {
  const auto size = [](const Double3& force) { return std::sqrt(dot(force, force)); };
  const double on_bead = size(type.force) + size(type.oscillating_force) + std::abs(type.thrust);
  double strongest = on_bead;
  for (const ParticleSource& source : settings.particles) {
    const auto* spheres = std::get_if<SphereSource>(&source.kind);
    if (spheres != nullptr && spheres->type == type.name)
      strongest = std::max(strongest, size(spheres->force) + on_bead * double(*spheres->beads));
  }
  return strongest;
}

}  // namespace

bool has_walls(const Case& settings) {
  return !settings.solids.empty() || settings.box.periodic != Vec3<bool>{true, true, true};
}

CollisionChoice choose_collision(const Case& settings) {
  if (!has_walls(settings)) return {CollisionKind::regularized, "there are no walls"};
  if (!settings.solids.empty())
    return {CollisionKind::trt, "the flow past solids then does not depend on the time step"};
  const Int3 cells = *settings.fluid->cells;
  const double viscosity = LatticeFluid(settings).viscosities.shear;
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

void resolve_repulsion(Case& settings) {
  if (!has_walls(settings)) return;
  const Double3 box = *settings.box.size;
  for (ParticleType& type : settings.types) {
    // The pair with its own kind tells its size best, and failing that its narrowest pair.
    const PairSettings* model = nullptr;
    const auto rank = [&](const PairSettings& pair) {
      return std::pair(pair.types[0] != pair.types[1], extent_of(pair, settings.run.kT).contact);
    };
    for (const PairSettings& pair : settings.pairs) {
      const bool applies = pair.types[0] == type.name || pair.types[1] == type.name;
      if (applies && (model == nullptr || rank(pair) < rank(*model))) model = &pair;
    }
    const double edge = std::min({box.x, box.y, box.z});
    const double thermal_path = 40 * std::sqrt(settings.run.kT / *type.mass) * settings.run.dt;
    const double size = model != nullptr ? extent_of(*model, settings.run.kT).contact
                        : settings.fluid ? box.x / settings.fluid->cells->x
                                         : std::clamp(thermal_path, edge / 20, edge / 4);
    type.wall_distance = type.wall_distance.value_or(size / 2);

    // With no energy to go by, the wall is as stiff as the time step easily allows.
    const double sigma = 2 * *type.wall_distance;
    const double energy =
        std::max(settings.run.kT, model != nullptr ? extent_of(*model, settings.run.kT).energy : 0);
    const double stiff = 1e-4 * moving_mass(settings, type) * std::pow(sigma / settings.run.dt, 2);
    const double against_force = strongest_push(settings, type) * sigma / 24;
    // A flow presses with the drag at up to a tenth of a cell a step.
    const SphereSource* const spheres = spheres_of(settings, type);
    const double friction = spheres == nullptr
                                ? *type.friction
                                : 6 * std::numbers::pi * settings.fluid->density *
                                      settings.fluid->kinematic_viscosity * spheres->radius;
    const double drag = is_driven(settings)
                            ? friction * 0.1 * box.x / settings.fluid->cells->x / settings.run.dt
                            : 0;
    const double against_flow = std::min(drag * sigma / 400, stiff);
    type.wall_epsilon = type.wall_epsilon.value_or(
        std::max({energy > 0 ? energy : stiff, against_force, against_flow}));
  }
}

}  // namespace seston
