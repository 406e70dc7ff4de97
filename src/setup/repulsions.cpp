#include "src/setup/repulsions.hpp"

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
                            settings.fluid->initial_velocity != Double3{} || settings.shear ||
                            !settings.faces.empty() || std::ranges::any_of(settings.solids, moves));
}

/// The force with which the case itself may press a particle of this type against another thing.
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

/// The epsilon of a WCA repulsion that holds a particle of this type, whose pairs have `energy`.
double holding_energy(const Case& settings, const ParticleType& type, double sigma, double energy) {
  const double stiff = 1e-4 * moving_mass(settings, type) * std::pow(sigma / settings.run.dt, 2);
  const double push = strongest_push(settings, type);
  energy = std::max(energy, settings.run.kT);
  // With no energy to go by, it is as stiff as the time step easily allows.
  const double at_rest = std::max(energy > 0 ? energy : stiff, push * sigma / 24);
  if (!settings.fluid) return at_rest;

  // A flow presses with the drag at up to a tenth of a cell a step, and a sphere may fall fast.
  const SphereSource* const spheres = spheres_of(settings, type);
  const double viscosity = settings.fluid->density * settings.fluid->kinematic_viscosity;
  const double friction =
      spheres == nullptr ? *type.friction : 6 * std::numbers::pi * viscosity * spheres->radius;
  const double drag = is_driven(settings) ? friction * 0.1 * lattice_units(settings).velocity() : 0;
  const Double3& box = *settings.box.size;
  const double fall = spheres == nullptr ? 0 : push * std::max({box.x, box.y, box.z});
  return std::max({at_rest, std::min(drag * sigma / 400, stiff), std::min(fall / 100, 10 * stiff)});
}

void add_contact(ResolvedCase& resolved, const SphereSource& one, const SphereSource& other) {
  Case& settings = resolved.settings;
  if (pair_between(settings, one.type, other.type) != nullptr) return;

  double sigma = lattice_units(settings).length;
  double epsilon = 0;
  for (const SphereSource* spheres : {&one, &other})
    sigma = std::max(sigma,
                     spheres->radius * std::sqrt(4 * std::numbers::pi / double(*spheres->beads)));
  for (const SphereSource* spheres : {&one, &other}) {
    const ParticleType& type = settings.types[index_of(settings.types, spheres->type)];
    if (spheres_of(settings, type) == nullptr) {
      throw settings.error(
          "types." + type.name,
          fmt::format("spheres would pass through each other. Give them a type of their own, or a "
                      "[pairs] table for \"{}\" and \"{}\"",
                      one.type, other.type));
    }
    epsilon = std::max(epsilon, holding_energy(settings, type, sigma, 0));
  }
  std::string name = fmt::format("contact-{}-{}", one.type, other.type);
  while (index_of(settings.pairs, name) < settings.pairs.size()) name += '-';
  settings.pairs.push_back({name, {one.type, other.type}, wca(epsilon, sigma)});
  resolved.notes.push_back(
      fmt::format("spheres of types {} and {} have no pair, so they get WCA with epsilon {:.4g} "
                  "and sigma {:.4g}",
                  one.type, other.type, epsilon, sigma));
}

void add_contacts(ResolvedCase& resolved) {
  const std::vector<ParticleSource>& sources = resolved.settings.particles;
  for (std::size_t a = 0; a < sources.size(); ++a) {
    for (std::size_t b = a; b < sources.size(); ++b) {
      const auto* one = std::get_if<SphereSource>(&sources[a].kind);
      const auto* other = std::get_if<SphereSource>(&sources[b].kind);
      if (one != nullptr && other != nullptr && sphere_count(*one) > (a == b ? 1 : 0) &&
          sphere_count(*other) > 0)
        add_contact(resolved, *one, *other);
    }
  }
}

void resolve_walls(const ResolvedCase& resolved, ParticleType& type) {
  const Case& settings = resolved.settings;
  const Double3 box = *settings.box.size;

  // The pair with its own kind tells its size best, and failing that its narrowest pair.
  std::optional<PairExtent> model;
  bool is_own = false;
  for (const PairSettings& pair : settings.pairs) {
    if (is_own || (pair.types[0] != type.name && pair.types[1] != type.name)) continue;
    const PairExtent extent =
        extent_of(pair, settings.run.kT, mean_spacing(box, resolved.particle_count));
    is_own = pair.types[0] == pair.types[1];
    if (is_own || !model || extent.contact < model->contact) model = extent;
  }
  const double edge = std::min({box.x, box.y, box.z});
  const double thermal_path = 40 * std::sqrt(settings.run.kT / *type.mass) * settings.run.dt;
  const double size = model            ? model->contact
                      : settings.fluid ? lattice_units(settings).length
                                       : std::clamp(thermal_path, edge / 20, edge / 4);
  type.wall_distance = type.wall_distance.value_or(size / 2);
  type.wall_epsilon = type.wall_epsilon.value_or(
      holding_energy(settings, type, 2 * *type.wall_distance, model ? model->energy : 0));
}

}  // namespace

void resolve_repulsions(ResolvedCase& resolved) {
  add_contacts(resolved);
  if (!has_walls(resolved.settings)) return;
  for (ParticleType& type : resolved.settings.types) resolve_walls(resolved, type);
}

}  // namespace seston
