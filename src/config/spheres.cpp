// A shell with friction g for each unit of area slips over a length viscosity / g. That lowers its
// radius for translation by 3/2 of this length, and that for rotation by the length itself.
#include "src/config/spheres.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>

#include "io/case/case_file.hpp"
#include "src/config/collision_choice.hpp"
#include "src/config/fluid_limits.hpp"
#include "src/config/lattice_radius.hpp"

namespace seston {
namespace {

using std::numbers::pi;

constexpr double min_radius = 2;  // in cells
constexpr std::int64_t max_beads = 1 << 24;

/// The slip length is at most this part of the radius. Below so many cells, the fit further down
/// fails.
constexpr double max_slip = 1.0 / 32;
constexpr double min_slip = 0.08;

/// In cells. A shell grows by 3/2 of its slip length, and must fit between a wall and the centre.
constexpr double max_slip_at_walls = 1.0 / 8;

/// For stencils of 2, 3 and 4 points: the slip that a sheet makes with a unit impulse for each
/// area. tests/calibration/spheres.py derives them.
constexpr std::array sheet_response{0.675, 0.506, 0.381};

double area_of(double radius) { return 4 * pi * radius * radius; }

template <class Settings, class Visit>
void for_each_spheres(Settings& settings, const Visit& visit) {
  for (auto& source : settings.particles)
    if (auto* spheres = std::get_if<SphereSource>(&source.kind))
      visit("particles." + source.name, *spheres);
}

/// A rigid shell moves less than one whose beads share the force evenly, by a part that grows as
/// the square of the stencil's blur. tests/calibration/spheres.py refits the factors; they leave
/// 0.5% of 3%.
double rigid_radius(const LatticeRadius& lattice, double shell) {
  const double even = lattice(shell);
  const double blur = (even - shell) * (even - shell);
  return even / (1 - 3 * blur / (shell * shell + 70 * blur));
}

/// The shell with which a sphere has this radius, if its friction accounts for the part `slip` of
/// its mobility.
double shell_for(const LatticeRadius& lattice, double radius, double slip) {
  const double wanted = radius / (1 - slip);
  double shell = wanted;
  for (int round = 0; round < 12; ++round) shell += wanted - rigid_radius(lattice, shell);
  return shell;
}

double longest_slip(const Case& settings, double radius) {
  return std::min(max_slip * radius, has_walls(settings) ? max_slip_at_walls : INFINITY);
}

/// 1 / radius = 1 / (the lattice's radius for the shell) + 6 pi viscosity / (its beads' friction)
void calibrate(const Case& settings, const std::string& key, const LatticeRadius& lattice,
               SphereSource& spheres) {
  SESTON_ASSERT(is_fluid_resolved(settings) && spheres.beads);
  const Units units = lattice_units(settings);
  const double radius = spheres.radius / units.length;
  const double viscosity = LatticeFluid(settings).viscosities.shear;
  const double stokes = 6 * pi * viscosity;
  const double friction_unit = units.mass / units.time / double(*spheres.beads);

  // One iteration is enough if a bead's friction times the shell's response is below 0.18 (see
  // coupling_iterations.cpp). 0.15 leaves room for a smaller shell.
  const double for_one_iteration = 0.15 / sheet_response[settings.fluid->stencil - 2];
  const double slip_length =
      std::min(longest_slip(settings, radius), std::max(viscosity / for_one_iteration, min_slip));
  const double usual = area_of(radius) * viscosity / slip_length;
  if (spheres.shell_radius && !spheres.friction) {
    const double rest =
        1 / radius - 1 / rigid_radius(lattice, *spheres.shell_radius / units.length);
    if (!(rest * 20 * usual > stokes)) {
      throw settings.error(
          key + ".shell_radius",
          fmt::format("with shells of {:.6g}, no friction gives a hydrodynamic radius of {:.6g} in "
                      "this fluid. Make them larger, or give their friction",
                      *spheres.shell_radius, spheres.radius));
    }
    spheres.friction = stokes / rest * friction_unit;
  }
  spheres.friction = spheres.friction.value_or(usual * friction_unit);
  if (spheres.shell_radius) return;

  const double slip = stokes * radius * friction_unit / *spheres.friction;
  if (slip > 0.5) {
    throw settings.error(
        key + ".friction",
        fmt::format("{:.6g} is too little for this radius; leave it out to get {:.6g}",
                    *spheres.friction, usual * friction_unit));
  }
  spheres.shell_radius = shell_for(lattice, radius, slip) * units.length;
}

/// A kick acts on the bare mass, before friction brings in the fluid's. So that cannot be zero.
void resolve_mass(ResolvedCase& resolved, const std::string& key, SphereSource& spheres) {
  const double enclosed = enclosed_mass(resolved.settings, spheres);
  const double least = 0.01 * enclosed;
  if (spheres.mass && *spheres.mass < least) {
    resolved.notes.push_back(fmt::format(
        "{}.mass is raised to {:.4g}, the least allowed: 1% of the enclosed fluid's", key, least));
  }
  spheres.mass = std::max(spheres.mass.value_or(0.1 * enclosed), least);
}

/// Walls repel a sphere's beads as if they lay half a cell inside its radius, wherever the
/// calibration has put them. But the beads themselves must stay outside the walls. Room is left
/// for the largest shell that any time step gives, so that the repulsion does not depend on it.
double wall_inset(const Case& settings, const SphereSource& spheres, const ParticleType& type) {
  if (!has_walls(settings)) return 0;
  constexpr double most = 0.45;  // the run stops at a distance of 0.5 wall_distance
  const double spacing = lattice_units(settings).length;
  const double radius = spheres.radius / spacing;
  const LatticeRadius lattice({.shear = 1, .bulk = 1, .is_trt = true, .lambda = max_bead_lambda},
                              settings.fluid->stencil);
  const double largest =
      std::max(*spheres.shell_radius,
               spacing * shell_for(lattice, radius, 1.5 * longest_slip(settings, radius) / radius));
  return *spheres.shell_radius -
         std::max(spheres.radius - spacing / 2, largest - most * *type.wall_distance);
}

}  // namespace

std::int64_t count_sphere_beads(Case& settings) {
  std::int64_t total = 0;
  for_each_spheres(settings, [&](const std::string& key, SphereSource& spheres) {
    const Double3& box = *settings.box.size;
    const double spacing = lattice_spacing(settings);
    if (spheres.radius < min_radius * spacing * (1 - 1e-9)) {
      throw settings.error(
          key + ".radius",
          fmt::format(
              "must be at least {} cells, {:.6g}. Use a finer lattice, or single beads with "
              "a radius in their [types] table",
              min_radius, min_radius * spacing));
    }
    if (2 * std::max(spheres.radius, spheres.shell_radius.value_or(0)) >=
        std::min({box.x, box.y, box.z}))
      throw settings.error(key + ".radius", "the spheres are wider than the box");

    const double cells = area_of(spheres.radius / spacing);
    spheres.beads = spheres.beads.value_or(std::llround(cells));
    if (*spheres.beads > max_beads) {
      throw settings.error(key + ".beads", fmt::format("a sphere can have at most {} beads, not {}",
                                                       max_beads, *spheres.beads));
    }
    if (2 * double(*spheres.beads) < cells && !spheres.shell_radius) {
      throw settings.error(
          key + ".beads",
          fmt::format("the fluid would leak through a shell of {}; give it at least {:.0f}",
                      *spheres.beads, std::ceil(cells / 2)));
    }
    const double volume =
        cells * spheres.radius * spacing * spacing / 3 * double(sphere_count(spheres));
    if (volume > 0.74 * box.x * box.y * box.z) {
      throw settings.error(
          key, fmt::format("there is no room: the spheres would fill {:.3g} times the box",
                           volume / volume_of(box)));
    }
    total += sphere_count(spheres) * *spheres.beads;
  });
  return total;
}

void calibrate_spheres(ResolvedCase& resolved) {
  Case& settings = resolved.settings;
  std::optional<LatticeRadius> lattice;
  for_each_spheres(settings, [&](const std::string& key, SphereSource& spheres) {
    if (!lattice) lattice.emplace(LatticeFluid(settings).viscosities, settings.fluid->stencil);
    calibrate(settings, key, *lattice, spheres);
    resolve_mass(resolved, key, spheres);
  });

  for (ParticleType& type : settings.types) {
    const SphereSource* const spheres = spheres_of(settings, type);
    if (spheres == nullptr) continue;
    if (type.friction > 0 || type.radius ||
        settings.origins.contains("types." + type.name + ".mass"))
      resolved.notes.push_back(fmt::format(
          "spheres set the mass and friction of [types.{}], not that table", type.name));
    type.mass = *spheres->mass / double(*spheres->beads);
    type.friction = 0;
    type.radius.reset();
  }
}

const SphereSource* spheres_of(const Case& settings, const ParticleType& type) {
  const SphereSource* found = nullptr;
  for (const ParticleSource& source : settings.particles) {
    if (!may_have_type(source, type.name)) continue;
    found = std::get_if<SphereSource>(&source.kind);
    if (found == nullptr) break;
  }
  return found;
}

double enclosed_mass(const Case& settings, const SphereSource& spheres) {
  return settings.fluid->density * area_of(spheres.radius) * spheres.radius / 3;
}

double moving_mass(const Case& settings, const ParticleType& type) {
  // A tangential force on a bead accelerates it by 1 / mass + radius^2 / (2/5 mass radius^2).
  constexpr double max_inverse_mass = 3.5;
  const SphereSource* const spheres = spheres_of(settings, type);
  return spheres != nullptr ? *spheres->mass / max_inverse_mass : *type.mass;
}

BodySource make_body_source(const SphereSource& spheres, const ResolvedCase& resolved,
                            const Model& model) {
  const Units& units = model.units;
  const std::size_t type_number = index_of(resolved.settings.types, spheres.type);
  const ParticleType& type = resolved.settings.types[type_number];
  const auto friction = float(*spheres.friction * units.time / units.mass);
  const auto beads = double(*spheres.beads);
  const double response = sheet_response[model.fluid->stencil - 2] * beads /
                          area_of(*spheres.shell_radius / units.length);
  const double drive_count = resolved.has_bare_shells ? beads : 1;
  const double inset = resolved.has_bare_shells ? 0 : wall_inset(resolved.settings, spheres, type);
  // Rotation is damped fastest: half of friction beads 2/3 radius^2, over 2/5 mass radius^2.
  return {{.force = (spheres.force + type.force * drive_count) / units.force(),
           .torque = spheres.torque / units.energy(),
           .is_shell = true,
           .friction = friction,
           .noise = noise_of(friction, model.kT),
           .shell_response = float(response),
           .wall_inset = float(inset / units.length),
           .type = static_cast<Index>(type_number),
           .drive_count = drive_count},
          1 + 5.0 / 6 * friction * beads * units.mass / *spheres.mass};
}

bool has_spheres(const Case& settings) {
  return std::ranges::any_of(settings.particles, [](const ParticleSource& source) {
    return std::holds_alternative<SphereSource>(source.kind);
  });
}

bool has_single_beads(const Case& settings, const ParticleType& type) {
  return std::ranges::any_of(settings.particles, [&](const ParticleSource& source) {
    return !std::holds_alternative<SphereSource>(source.kind) && may_have_type(source, type.name);
  });
}

std::vector<Double3> shell_points(std::int64_t count, double radius) {
  std::vector<Double3> points;
  Double3 mean{};
  for (std::int64_t k = 0; k < count; ++k) {
    const double z = 1 - double(2 * k + 1) / double(count);
    const double angle = 2 * pi * std::numbers::phi * double(k);
    const double rim = std::sqrt(1 - z * z);
    mean += points.emplace_back(Double3{rim * std::cos(angle), rim * std::sin(angle), z} * radius) /
            double(count);
  }
  for (Double3& point : points) point -= mean;
  return points;
}

}  // namespace seston
