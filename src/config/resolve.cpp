#include "src/config/resolve.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "decomposition/communicator.hpp"
#include "io/case/case_file.hpp"
#include "io/geometry/voxel_file.hpp"
#include "io/lammps/data_file.hpp"
#include "kernels/fluid/stencil.hpp"
#include "src/config/bonded_pairs.hpp"
#include "src/config/collision_choice.hpp"
#include "src/config/fluid_checks.hpp"
#include "src/config/fluid_limits.hpp"
#include "src/config/lattice_radius.hpp"
#include "src/config/repulsions.hpp"
#include "src/config/room.hpp"
#include "src/config/spheres.hpp"
#include "src/config/stability.hpp"
#include "src/config/swimmers.hpp"

namespace seston {
namespace {

lammps::Summary summarize_data_file(const Case& settings, std::string_view name,
                                    const LammpsSource& source) {
  try {
    return lammps::summarize(source);
  } catch (const InputError& error) {
    throw settings.error(fmt::format("particles.{}.file", name), error.what());
  }
}

/// Takes the box, the masses and the counts from a data file.
void adopt(ResolvedCase& resolved, const std::string& key, const lammps::Summary& file) {
  Case& settings = resolved.settings;
  if (!settings.box.size) {
    settings.box.size = file.size;
    settings.box.origin = settings.box.origin.value_or(file.origin);
  }
  for (std::size_t k = 0; k < file.atom_types.size(); ++k) {
    const std::size_t type = index_of(settings.types, std::to_string(file.atom_types[k]));
    if (type == settings.types.size()) {
      throw settings.error(key,
                           fmt::format("the file has atoms of type {0}; add a table [types.{0}] "
                                       "with their friction or radius",
                                       file.atom_types[k]));
    }
    if (!settings.types[type].mass) settings.types[type].mass = file.masses[k];
    if (settings.types[type].fixed && file.largest_speed > 0) {
      resolved.notes.push_back(fmt::format(
          "[types.{}] is fixed, so the data file's velocities of its atoms are not used",
          file.atom_types[k]));
    }
  }
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    for (const int type : file.group_types[kind]) {
      if (index_of(settings.*tables, std::to_string(type)) < (settings.*tables).size()) continue;
      throw settings.error(
          key,
          fmt::format("the file has {0} of type {1}; add a table [{0}.{1}] with their potential",
                      kind.plural, type));
    }
    resolved.group_counts[kind] += file.group_counts[kind];
  });
  resolved.particle_count += file.atom_count;
  resolved.fastest_atom = file.largest_speed;
  resolved.notes.insert(resolved.notes.end(), file.notes.begin(), file.notes.end());
}

void require_fixed_at_rest(const Case& settings, const std::string& name, const ListSource& list) {
  const auto is_zero = [](const Double3& velocity) { return velocity == Double3{}; };
  if (!settings.types[index_of(settings.types, list.type)].fixed ||
      std::ranges::all_of(list.velocities, is_zero))
    return;
  throw settings.error(
      "particles." + name + ".velocities",
      fmt::format("[types.{}] is fixed, so its particles cannot move. Remove the velocities; or, "
                  "to drag the particles, replace fixed by a trap with a trap_velocity",
                  list.type));
}

void count_particles(ResolvedCase& resolved) {
  lammps::Summary file;
  for (const ParticleSource& source : resolved.settings.particles) {
    if (const auto* data = std::get_if<LammpsSource>(&source.kind)) {
      file = summarize_data_file(resolved.settings, source.name, *data);
      adopt(resolved, fmt::format("particles.{}.file", source.name), file);
    } else if (const auto* chains = std::get_if<ChainSource>(&source.kind)) {
      resolved.particle_count += chains->count * chains->length;
      for (const BondedKind& kind : bonded_kinds)
        resolved.group_counts[kind] += chains->group_count(kind);
    } else if (const auto* random = std::get_if<RandomSource>(&source.kind)) {
      resolved.particle_count += random->count;
    } else if (const auto* list = std::get_if<ListSource>(&source.kind)) {
      resolved.particle_count += std::ssize(list->positions);
      require_fixed_at_rest(resolved.settings, source.name, *list);
    }
  }
  resolved.particle_count += count_sphere_beads(resolved.settings);
  resolved.usage = find_usage(resolved.settings, file);
  if (resolved.particle_count + file.largest_id - file.atom_count > max_particle_id)
    throw resolved.settings.error("particles", fmt::format("ids would pass {}", max_particle_id));
}

Int3 count_cells(const Case& settings) {
  const FluidSettings& fluid = *settings.fluid;
  const Double3 box = *settings.box.size;
  const char* const key = fluid.cells ? "fluid.cells" : "fluid.spacing";
  const double spacing = lattice_spacing(settings);
  Int3 cells{};
  for (int a = 0; a < 3; ++a) {
    const double count =
        fluid.cells ? (*fluid.cells)[a] : std::max(std::round(box[a] / spacing), 1.0);
    if (count > LatticeMap::max_cells) {
      throw settings.error(key,
                           fmt::format("the box is too large: it has {:.0f} cells along {}, and "
                                       "the limit is {}",
                                       count, "xyz"[a], LatticeMap::max_cells));
    }
    cells[a] = static_cast<int>(count);
    if (agree(count * spacing, box[a], box[a])) continue;
    if (fluid.cells) {
      throw settings.error(key,
                           fmt::format("cells must be cubes, but in the box {} they are {:.8g} "
                                       "long along x and {:.8g} along {}; change the counts or "
                                       "box.size",
                                       to_text(box), spacing, box[a] / count, "xyz"[a]));
    }
    throw settings.error(
        key, fmt::format("box.size along {}, {:.10g}, is not a multiple of the "
                         "spacing {:.10g}; make that edge {:.10g}, or the spacing {:.10g}",
                         "xyz"[a], box[a], spacing, count * spacing, box[a] / count));
  }
  return cells;
}

void resolve_fluid(Case& settings) {
  FluidSettings& fluid = *settings.fluid;
  fluid.cells = count_cells(settings);
  fluid.spacing.reset();
  const CollisionChoice choice = choose_collision(settings);
  const double lambda = fluid.collision ? exact_lambda : choice.lambda;
  fluid.collision = fluid.collision.value_or(choice.kind);
  if (fluid.collision == CollisionKind::trt) fluid.trt_lambda = fluid.trt_lambda.value_or(lambda);
  const Units units = lattice_units(settings);
  const double diffusivity = units.length * units.length / units.time;
  // In open fluid the bulk stress relaxes in one step, which damps sound. Among solids it relaxes
  // as the shear stress does, or the permeability would depend on the viscosity.
  const double like_shear = std::max(2 * fluid.kinematic_viscosity / 3, 2e-4 * diffusivity);
  fluid.bulk_viscosity =
      fluid.bulk_viscosity.value_or(settings.solids.empty() ? diffusivity / 9 : like_shear);
  fluid.precision = fluid.precision.value_or(choose_precision(settings));
}

/// mobility = 1 / (6 pi eta radius) = 1 / friction + 1 / (6 pi eta lattice radius)
void calibrate_radii(Case& settings) {
  if (std::ranges::none_of(settings.types, [](const auto& type) { return bool(type.radius); }))
    return;
  const double limit = lattice_radius(settings);
  const double largest = 0.99 * limit;
  const double stokes =
      6 * std::numbers::pi * settings.fluid->density * settings.fluid->kinematic_viscosity;
  for (ParticleType& type : settings.types) {
    if (!type.radius) continue;
    if (*type.radius > largest) {
      const double digit = std::pow(10, std::floor(std::log10(largest)) - 3);
      throw settings.error(
          fmt::format("types.{}.radius", type.name),
          fmt::format("{} is out of reach: the largest possible with this spacing, viscosity and "
                      "{}-point stencil is {:.4g}. Use a coarser lattice or a wider stencil",
                      *type.radius, settings.fluid->stencil, std::floor(largest / digit) * digit));
    }
    type.friction = stokes / (1 / *type.radius - 1 / limit);
  }
}

/// The defaults of the repulsions follow from the tables in use alone.
void resolve_used_repulsions(ResolvedCase& resolved, const Case* earlier) {
  ResolvedCase used = without_unused(resolved);
  std::optional<Case> before;
  if (earlier != nullptr) neutralize_unused(before.emplace(*earlier), resolved.usage);
  resolve_repulsions(used, before ? &*before : nullptr);
  for (std::size_t k = 0; k < used.settings.types.size(); ++k) {
    ParticleType& type = resolved.settings.types[k];
    if (!type.wall_distance) type.wall_distance = used.settings.types[k].wall_distance;
    if (!type.wall_epsilon) type.wall_epsilon = used.settings.types[k].wall_epsilon;
  }
}

}  // namespace

bool agree(double a, double b, double scale) { return std::abs(a - b) <= 1e-6 * scale; }

std::string to_text(const Double3& v) {
  return fmt::format("[{:.10g}, {:.10g}, {:.10g}]", v.x, v.y, v.z);
}

// Each step asserts that the values which it reads have been filled in.
void fill_defaults(ResolvedCase& resolved, const Case* earlier) {
  Case& settings = resolved.settings;
  settings.box.origin = settings.box.origin.value_or(Double3{});
  validate(settings);  // regions can now be held against the box
  for (ParticleType& type : settings.types) type.mass = type.mass.value_or(1);
  if (settings.fluid) {
    resolve_fluid(settings);
    check_fluid_stability(settings);
    calibrate_spheres(resolved);
  }
  resolve_kept_pairs(resolved);
  resolve_used_repulsions(resolved, earlier);
  calibrate_radii(settings);
  resolve_swimmers(resolved);
  for (ParticleType& type : settings.types) type.radius.reset();
  check_particle_stability(resolved);
}

ResolvedCase resolve(const Case& given, const Communicator& ranks) {
  ResolvedCase resolved{given};
  ranks.collectively([&] {
    validate(given);
    count_particles(resolved);
    fill_defaults(resolved);
    check_room(resolved.settings, make_model(resolved));
    if (ranks.rank() == 0) check_voxel_values(given, resolved.notes);
  });
  return resolved;
}

}  // namespace seston
