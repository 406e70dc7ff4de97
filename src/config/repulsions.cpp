// The repulsion is WCA, which is so steep that its epsilon need only be right to a factor of 10:
//
//     r / sigma                  1.12     1    0.83    0.79    0.75 (the run stops)
//     force, epsilon / sigma        0    24     400     900    1840
//     energy, epsilon               0     1      25      50     104
//
// A force that is sure to act is held at r = sigma. One that is only an upper bound is held at 0.83
// sigma, and the most that an impact may bring at 0.79 sigma. A larger epsilon would need a shorter
// time step for nothing.
#include "src/config/repulsions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "src/config/fluid_limits.hpp"
#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

using std::numbers::pi;

constexpr double steady_force_held = 24;
constexpr double peak_force_held = 400;
constexpr double impact_held = 50;

double length(const Double3& vector) { return std::sqrt(squared(vector)); }
double largest(const Double3& vector) { return std::max({vector.x, vector.y, vector.z}); }
double dynamic_viscosity(const FluidSettings& fluid) {
  return fluid.density * fluid.kinematic_viscosity;
}

/// The speed that a body force or a pressure drop gives: that of Poiseuille flow, but no more than
/// Bernoulli's for the whole drop, since a faster flow cannot run into anything.
double forced_speed(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  const Double3& box = *settings.box.size;
  double gradient = length(fluid.force_density);
  double gap = largest(box);
  for (int a = 0; a < 3; ++a) {
    std::vector<double> pressures;
    for (const FaceSettings& face : settings.faces)
      if (face.name.front() == "xyz"[a] && face.pressure) pressures.push_back(*face.pressure);
    if (pressures.empty() && !settings.box.periodic[a]) gap = std::min(gap, box[a]);
    for (const double pressure : pressures) gradient += std::abs(pressure) / box[a];
  }
  return std::min(gradient * gap * gap / (8 * dynamic_viscosity(fluid)),
                  std::sqrt(2 * gradient * largest(box) / fluid.density));
}

/// An upper estimate of the speed of the flow.
double flow_speed(const Case& settings) {
  if (!settings.fluid) return 0;
  const Double3& box = *settings.box.size;
  double wall = settings.shear ? std::abs(settings.shear->rate) * box.y / 2 : 0;
  for (const FaceSettings& face : settings.faces)
    wall = std::max(wall, length(face.velocity.value_or(Double3{})));
  for (const SolidSettings& solid : settings.solids)
    wall =
        std::max(wall, length(solid.velocity) + length(solid.angular_velocity) * largest(box) / 2);
  return wall + length(settings.fluid->initial_velocity) + forced_speed(settings);
}

/// Whether the flow passes through something that stops particles. A solid wall stops the fluid
/// too, but an outlet or a fixed bead must also stop the fluid that a sphere carries along.
bool has_sieve(const Case& settings) {
  const auto is_open = [](const FaceSettings& face) {
    return face.pressure || (*face.velocity)[face.name.front() - 'x'] != 0;
  };
  return std::ranges::any_of(settings.faces, is_open) ||
         std::ranges::any_of(settings.types, &ParticleType::fixed);
}

/// A bead or a whole sphere, and what drives it.
struct Mover {
  double mass = 0;
  double fluid_mass = 0;  ///< What it carries along.
  double friction = 0;    ///< Its drag is friction speed + form_drag speed^2.
  double form_drag = 0;
  double force = 0;  ///< The part that is sure to act.
  double pull = 0;   ///< The most that its trap is expected to add.

  double drag(double speed) const { return (friction + form_drag * speed) * speed; }

  /// Its kinetic energy after a fall through this height, or at its terminal speed.
  double fall_energy(double height) const {
    const double resistance = friction + std::sqrt(friction * friction + 4 * form_drag * force);
    if (resistance == 0) return force * height;
    return std::min(force * height, (mass + fluid_mass) * std::pow(2 * force / resistance, 2) / 2);
  }

  /// A trap is expected to be at most `lag` away.
  void add_drives(const ParticleType& type, double lag) {
    force += length(type.force) + length(type.oscillating_force) + std::abs(type.thrust) +
             drag(length(type.trap_velocity));
    pull = largest(type.trap_stiffness.value_or(Double3{})) * lag;
  }
};

Mover bead_of(const Case& settings, const ParticleType& type, double sigma) {
  SESTON_ASSERT(type.mass && (!settings.fluid || is_fluid_resolved(settings)));
  Mover bead{.mass = *type.mass, .friction = type.friction.value_or(0)};
  if (settings.fluid) {
    // The lattice adds the mobility of a sphere of about one cell.
    const double stokes = 6 * pi * dynamic_viscosity(*settings.fluid);
    bead.friction =
        type.radius
            ? stokes * *type.radius
            : bead.friction / (1 + bead.friction / (stokes * lattice_units(settings).length));
  }
  bead.add_drives(type, 4 * sigma);
  return bead;
}

Mover sphere_of(const Case& settings, const SphereSource& spheres) {
  constexpr double drag_coefficient = 0.44;  // of a sphere at a high Reynolds number
  const double radius = spheres.radius;
  Mover sphere{.mass = *spheres.mass,
               .fluid_mass = 1.5 * enclosed_mass(settings, spheres),
               .friction = 6 * pi * dynamic_viscosity(*settings.fluid) * radius,
               .form_drag = drag_coefficient / 2 * settings.fluid->density * pi * radius * radius,
               .force = length(spheres.force)};
  // Shear presses two spheres together with about the drag at the rate times their diameter.
  if (settings.shear) sphere.force += sphere.drag(std::abs(settings.shear->rate) * 2 * radius);
  sphere.add_drives(settings.types[index_of(settings.types, spheres.type)], 4 * radius);
  return sphere;
}

/// The fastest that particles of this type are given to start with.
double start_speed(const ResolvedCase& resolved, const ParticleType& type) {
  double fastest = 0;
  for (const ParticleSource& source : resolved.settings.particles) {
    const auto* list = std::get_if<ListSource>(&source.kind);
    if (list == nullptr || list->type != type.name) continue;
    for (const Double3& velocity : list->velocities) fastest = std::max(fastest, length(velocity));
  }
  return std::max(fastest, resolved.fastest_atom);
}

/// Finds the epsilon that holds what a case presses against a repulsion of one sigma.
class WallStrength {
 public:
  WallStrength(const Case& settings, double sigma)
      : settings_(settings), sigma_(sigma), flow_(flow_speed(settings)) {}

  double holding(const ParticleType& type, double start_speed) const {
    double epsilon = settings_.run.kT;
    const bool is_bead = spheres_of(settings_, type) == nullptr;
    if (is_bead) epsilon = std::max(epsilon, holding_bead(type, start_speed));
    for (const ParticleSource& source : settings_.particles) {
      const auto* spheres = std::get_if<SphereSource>(&source.kind);
      // A fixed bead must stop a sphere as a wall would.
      if (spheres != nullptr && (spheres->type == type.name || type.fixed))
        epsilon = std::max(epsilon, holding_sphere(*spheres));
    }
    return epsilon;
  }

 private:
  /// `others` is the most that other particles may press on it.
  double holding(const Mover& mover, double others, double start_speed) const {
    const double peak = mover.drag(flow_) + mover.pull + others;
    const double hitting = mover.mass + (has_sieve(settings_) ? mover.fluid_mass : 0);
    const double impact = hitting * std::pow(flow_ + start_speed, 2) / 2 +
                          mover.fall_energy(largest(*settings_.box.size));
    return std::max({mover.force * sigma_ / steady_force_held, peak * sigma_ / peak_force_held,
                     impact / impact_held});
  }

  /// The most that one sphere presses on what is in its way.
  double strongest_sphere() const {
    double strongest = 0;
    for (const ParticleSource& source : settings_.particles) {
      const auto* spheres = std::get_if<SphereSource>(&source.kind);
      if (spheres == nullptr) continue;
      const Mover sphere = sphere_of(settings_, *spheres);
      strongest = std::max(strongest, sphere.force + sphere.pull);
    }
    return strongest;
  }

  /// A bead may also be pulled by a bond that is stretched by sigma.
  double holding_bead(const ParticleType& type, double start_speed) const {
    double others = strongest_sphere();
    for (const BondSettings& bond : settings_.bonds)
      others = std::max(others, sigma_ * extent_of(bond, 0).spring_constant);
    return holding(bead_of(settings_, type, sigma_), others, start_speed);
  }

  /// A sphere may also bear a column of its own kind across the box, or a layer of driven beads.
  double holding_sphere(const SphereSource& spheres) const {
    const Mover sphere = sphere_of(settings_, spheres);
    const double column = std::min(double(sphere_count(spheres)),
                                   largest(*settings_.box.size) / (2 * spheres.radius));
    double others = std::max(strongest_sphere(), column * sphere.force);
    for (const ParticleType& type : settings_.types) {
      if (has_single_beads(settings_, type))
        others =
            std::max(others, bead_of(settings_, type, sigma_).force * double(*spheres.beads) / 4);
    }
    return holding(sphere, others, 0);
  }

  const Case& settings_;
  double sigma_;
  double flow_;
};

/// For a case in which nothing moves: a millionth of the energy at which inertia and friction are
/// alike over sigma. That is below kT for a colloid in water, and stable at any allowed viscosity.
double min_epsilon(const Case& settings, const ParticleType& type, double sigma) {
  const double viscous = settings.fluid ? std::pow(dynamic_viscosity(*settings.fluid), 2) /
                                              settings.fluid->density * sigma
                                        : std::pow(*type.friction * sigma, 2) / *type.mass;
  return std::max(1e-6 * viscous, std::numeric_limits<double>::min());
}

/// The pair with its own kind tells a type's size best, and failing that its narrowest pair.
std::optional<PairExtent> size_defining_pair(const ResolvedCase& resolved,
                                             const ParticleType& type) {
  const Case& settings = resolved.settings;
  std::optional<PairExtent> narrowest;
  for (const PairSettings& pair : settings.pairs) {
    if (pair.types[0] != type.name && pair.types[1] != type.name) continue;
    const PairExtent extent =
        extent_of(pair, settings.run.kT, mean_spacing(*settings.box.size, resolved.particle_count));
    if (pair.types[0] == pair.types[1]) return extent;
    if (!narrowest || extent.contact < narrowest->contact) narrowest = extent;
  }
  return narrowest;
}

void resolve_repulsion(const ResolvedCase& resolved, const Case* earlier, ParticleType& type) {
  const Case& settings = resolved.settings;
  const Double3& box = *settings.box.size;
  const std::optional<PairExtent> pair = size_defining_pair(resolved, type);
  const double size = pair && spheres_of(settings, type) == nullptr ? pair->contact
                      : settings.fluid                              ? lattice_units(settings).length
                                       : std::min({box.x, box.y, box.z}) / 20;
  type.wall_distance = type.wall_distance.value_or(size / 2);
  if (type.wall_epsilon) return;

  const double sigma = 2 * *type.wall_distance;
  double epsilon =
      std::max({WallStrength(settings, sigma).holding(type, start_speed(resolved, type)),
                pair ? pair->energy : 0, min_epsilon(settings, type, sigma)});
  // A quarter of the last stage's epsilon holds the motion that is left of it: up to 26 kT.
  const std::size_t before = earlier != nullptr ? index_of(earlier->types, type.name) : 0;
  if (earlier != nullptr && before < earlier->types.size())
    epsilon =
        std::max(epsilon, WallStrength(*earlier, sigma).holding(earlier->types[before], 0) / 4);
  type.wall_epsilon = epsilon;
}

}  // namespace

void resolve_repulsions(ResolvedCase& resolved, const Case* earlier) {
  if (!has_walls(resolved.settings) && !has_spheres(resolved.settings)) return;
  for (ParticleType& type : resolved.settings.types) resolve_repulsion(resolved, earlier, type);
}

double steady_force(const Case& settings, const SphereSource& spheres) {
  return sphere_of(settings, spheres).force;
}

}  // namespace seston
