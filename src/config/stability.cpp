#include "src/config/stability.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "io/case/case_file.hpp"
#include "src/config/bonded_pairs.hpp"
#include "src/config/contacts.hpp"
#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

/// In the engine's units. Sums of masses and momenta hold no more.
constexpr double max_mass = 1e13;
/// Velocity Verlet is stable up to 2, and a chain vibrates sqrt(2) times as fast as two beads.
constexpr double max_frequency = 1.4;

void check_fits_box(const Case& settings, const std::string& key, double range) {
  const Double3 box = *settings.box.size;
  double edge = INFINITY;
  for (int a = 0; a < 3; ++a) edge = settings.box.periodic[a] ? std::min(edge, box[a]) : edge;
  if (2 * range < edge) return;
  throw settings.error(key,
                       fmt::format("reaches {:.6g}, so a particle would meet two images of another "
                                   "in a box only {:.6g} wide; make each edge more than {:.6g}",
                                   range, edge, 2 * range));
}

/// The midpoint rule takes the nodes of a stencil to be distinct, so it must not meet its own
/// periodic image.
void check_room_for_stencils(const Case& settings, const Model& model) {
  constexpr int longest_dipole = 32;
  for (std::size_t k = 0; k < model.swimmers.size(); ++k) {
    if (std::abs(model.swimmers[k].dipole_length) <= longest_dipole) continue;
    throw settings.error("types." + settings.types[k].name + ".dipole_length",
                         fmt::format("can be at most {} cells, {:.6g}", longest_dipole,
                                     longest_dipole * model.units.length));
  }
  const int stencil = model.fluid->stencil;
  const int dipole = static_cast<int>(std::ceil(model.longest_dipole()));
  const Int3& cells = model.fluid->cells;
  for (int a = 0; a < 3; ++a) {
    // Between walls the nodes that wrap around are hidden, so they may coincide.
    const int width = model.periodic[a] ? stencil : 2;
    const int needed = width + dipole + (a == 0 && model.shear_velocity ? 4 : 0);
    if (cells[a] >= needed) continue;
    const int narrower = width - (needed - cells[a]);
    throw settings.error(
        "box.size",
        fmt::format("with a {}-point stencil, particles need at least {} cells along {}, and there "
                    "are {} x {} x {}. Use a larger box or a smaller spacing{}",
                    stencil, needed, "xyz"[a], cells.x, cells.y, cells.z,
                    narrower < 2 ? "" : fmt::format(", or fluid.stencil = {}", narrower)));
  }
}

/// One over the mass that a force on a bead of this type moves. It is 0 if the type is fixed or
/// unused. As for a sphere, an eighth of a rigid molecule's mass allows for its rotation, and for
/// several beads in contact at once.
double inverse_moving_mass(const ResolvedCase& resolved, const Model& model, std::size_t index) {
  const ParticleType& type = resolved.settings.types[index];
  if (type.fixed || !resolved.usage.has(type)) return 0;
  const auto body = resolved.usage.body_masses.find(type.name);
  const double rigid = body != resolved.usage.body_masses.end() ? body->second / 8 : 0;
  return model.units.mass / std::max(moving_mass(resolved.settings, type), rigid);
}

}  // namespace

Vibration fastest_vibration(const ResolvedCase& resolved, const Model& model) {
  const Case& settings = resolved.settings;
  const Usage& usage = resolved.usage;
  Vibration fastest;
  const auto inverse_mass_of = [&](std::size_t type) {
    return inverse_moving_mass(resolved, model, type);
  };
  const auto consider = [&](double stiffness, double inverse_mass, const std::string& key) {
    const double frequency = std::sqrt(std::max(stiffness, 0.0) * inverse_mass) * model.step;
    if (frequency > fastest.frequency) fastest = {frequency, key};
  };
  for (const PairSettings& pair : settings.pairs) {
    if (!usage.has(pair)) continue;
    const std::size_t a = index_of(settings.types, pair.types[0]);
    const std::size_t b = index_of(settings.types, pair.types[1]);
    const double r = extent_of(pair, settings.run.kT).stiffest / model.units.length;
    consider(stiffness(model.pairs[a * model.types.size() + b], r),
             inverse_mass_of(a) + inverse_mass_of(b), "pairs." + pair.name);
  }
  for (std::size_t k = 0; k < model.repulsions.size(); ++k) {
    if (spheres_of(settings, settings.types[k]) != nullptr) continue;  // see contacts.cpp
    const RepulsionParams& rule = model.repulsions[k];
    consider(stiffness(PairParams{rule.potential}, 2.2 * rule.distance), inverse_mass_of(k),
             "types." + settings.types[k].name + ".wall_epsilon");
  }
  for (std::size_t k = 0; k < model.drives.size(); ++k) {
    if (!usage.has(settings.types[k])) continue;
    const Double3& trap = model.drives[k].stiffness;
    const SphereSource* const spheres = spheres_of(settings, settings.types[k]);
    consider(std::max({trap.x, trap.y, trap.z}),
             spheres != nullptr ? model.units.mass / *spheres->mass : model.types[k].inverse_mass,
             "types." + settings.types[k].name + ".trap_stiffness");
  }
  // A bond or an angle is known to join beads no heavier than the heaviest type. Lighter ones are
  // left to the checks of the run itself, unless a table of chains names them. So are those of a
  // file with rigid molecules, inside which they do not act.
  const double known = std::ranges::any_of(settings.particles, has_rigid_molecules)
                           ? 0
                           : 1 / std::ranges::max(model.types, {}, &TypeParams::mass).mass;
  const auto inverse_mass_in = [&](const auto& uses) {
    double inverse_mass = known;
    for (const ParticleSource& source : settings.particles) {
      const auto* chains = std::get_if<ChainSource>(&source.kind);
      if (chains != nullptr && chains->count > 0 && uses(*chains))
        inverse_mass =
            std::max(inverse_mass, inverse_mass_of(index_of(settings.types, chains->type)));
    }
    return inverse_mass;
  };
  double longest = 0;
  for (std::size_t k = 0; model.bond_count > 0 && k < model.bonds.size(); ++k) {
    if (!usage.has(settings.bonds[k])) continue;
    const std::string& name = settings.bonds[k].name;
    const double length =
        likeliest_length(model.bonds[k], {}, model.kT, model.interaction_length());
    longest = std::max(longest, length);
    // A bond without a core, such as FENE, is held open by the pair between its beads.
    for (const PairSettings* pair : pairs_under(settings.bonds[k], resolved)) {
      if (pair == nullptr) continue;
      const std::size_t entry = index_of(settings.types, pair->types[0]) * model.types.size() +
                                index_of(settings.types, pair->types[1]);
      longest = std::max(longest, likeliest_length(model.bonds[k], model.pairs[entry], model.kT,
                                                   model.interaction_length()));
    }
    consider(stiffness(model.bonds[k], length),
             2 * inverse_mass_in([&](const ChainSource& chains) { return chains.bond == name; }),
             "bonds." + name);
  }
  // A zigzag has 16 k / length^2, of which the limit for chains allows for a factor of 2.
  for_each_bonded_kind([&](const BondedKind& kind, auto types) {
    for (std::size_t k = 0; longest > 0 && k < model.angular[kind].size(); ++k) {
      if (!usage.has((settings.*types)[k])) continue;
      const std::string& name = (settings.*types)[k].name;
      const double bending =
          std::visit([](const auto& of) { return of.stiffness(); }, model.angular[kind][k]);
      consider(8 * bending / (longest * longest), inverse_mass_in([&](const ChainSource& chains) {
                 return chains.type_of(kind) == name;
               }),
               kind.plural + ('.' + name));
    }
  });
  return fastest;
}

namespace {

/// Whether thermal motion practically never takes this type of angle to 0 or 180 degrees.
bool keeps_bent(const Model& model, std::size_t angle_type) {
  const auto energy = [&](double angle) {
    return dispatch(model.angular[angle_kind][angle_type],
                    [&](const auto& of) { return of(std::sin(angle), std::cos(angle)).energy; });
  };
  double lowest = INFINITY;
  for (int degrees = 0; degrees <= 180; ++degrees)
    lowest = std::min(lowest, energy(degrees * std::numbers::pi / 180));
  return std::min(energy(0), energy(std::numbers::pi)) - lowest > 8 * model.kT;
}

/// A dihedral's force grows as 1 / sin of its angles, so no time step holds it where three of its
/// particles line up. A data file needs at least one angle type that prevents that.
void check_dihedrals(const ResolvedCase& resolved, const Model& model) {
  const Case& settings = resolved.settings;
  for (std::size_t k = 0; model.kT > 0 && k < settings.dihedrals.size(); ++k) {
    const std::string& name = settings.dihedrals[k].name;
    const double stiffness =
        std::visit([](const auto& of) { return of.stiffness(); }, model.angular[dihedral_kind][k]);
    if (!resolved.usage.has(settings.dihedrals[k]) || stiffness == 0) continue;
    bool is_bent = false;
    for (std::size_t angle = 0; angle < settings.angles.size(); ++angle)
      is_bent = is_bent || (resolved.usage.has(settings.angles[angle]) && keeps_bent(model, angle));
    for (const ParticleSource& source : settings.particles) {
      const auto* const chains = std::get_if<ChainSource>(&source.kind);
      if (chains == nullptr || chains->dihedral != name) continue;
      is_bent =
          is_bent && chains->angle && keeps_bent(model, index_of(settings.angles, *chains->angle));
    }
    if (is_bent) continue;
    throw settings.error(
        "dihedrals." + name,
        "has a force that diverges where three of its particles line up, which would heat them. "
        "Give them an angle potential that costs over 8 kT at 0 and at 180 degrees, such as a "
        "\"harmonic\" one with angle = 110 and k = 30 kT");
  }
}

}  // namespace

void check_particle_stability(const ResolvedCase& resolved) {
  if (resolved.particle_count == 0) return;
  const Case& settings = resolved.settings;
  const Usage& usage = resolved.usage;
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    if ((settings.*tables).size() <= max_group_types) return;
    throw settings.error(kind.plural, fmt::format("a case can have at most {} types of {}",
                                                  max_group_types, kind.name));
  });
  for (const PairSettings& pair : settings.pairs)
    if (usage.has(pair)) check_fits_box(settings, "pairs." + pair.name, extent_of(pair, 0).cutoff);
  for (const BondSettings& bond : settings.bonds)
    if (resolved.group_counts[bond_kind] > 0 && usage.has(bond))
      check_fits_box(settings, "bonds." + bond.name, extent_of(bond, 0).reach);
  for (const ParticleType& type : settings.types)
    if (has_spheres(settings) && usage.has(type))
      check_fits_box(settings, "types." + type.name + ".wall_distance", *type.wall_distance);

  const Model model = make_model(resolved);
  if (model.fluid) check_room_for_stencils(settings, model);
  if (model.shear_velocity && std::abs(*model.shear_velocity) * model.step > model.speed_limit) {
    throw settings.error(
        "shear.rate", fmt::format("slides the box by {:.3g} in one step, and a particle may move "
                                  "{:.3g}; use a smaller dt",
                                  std::abs(*model.shear_velocity) * model.step * model.units.length,
                                  model.speed_limit * model.units.length));
  }
  for (std::size_t k = 0; k < model.types.size(); ++k) {
    if (model.types[k].mass <= max_mass || !usage.has(settings.types[k])) continue;
    throw settings.error(
        "types." + settings.types[k].name + ".mass",
        fmt::format(
            "{} is {:.3g} times the mass of {}, and the limit is {:g}; give it in the case's units",
            *settings.types[k].mass, model.types[k].mass,
            model.fluid ? "a fluid node" : "the lightest type", max_mass));
  }
  check_dihedrals(resolved, model);
  const auto [frequency, key] = fastest_vibration(resolved, model);
  if (!(frequency <= max_frequency)) {
    throw settings.error(
        "run.dt",
        fmt::format("{} is unstable for [{}], which vibrates by {:.3g} radians a step; use a dt "
                    "well below {:.3g}",
                    settings.run.dt, key, frequency, settings.run.dt * max_frequency / frequency));
  }
  check_sphere_stability(settings, model);
  for (std::size_t k = 0; k < model.types.size(); ++k) {
    constexpr double fastest_in_thermal_speeds = 8;
    const double ratio = fastest_in_thermal_speeds *
                         std::sqrt(model.kT * inverse_moving_mass(resolved, model, k)) *
                         model.step / model.speed_limit;
    if (ratio <= 1) continue;
    throw settings.error(
        "run.dt",
        fmt::format("{} is unstable for [types.{}], whose thermal motion would pass the limit of "
                    "{:.3g} a step; use a dt below {:.3g}, or a larger mass{}",
                    settings.run.dt, settings.types[k].name, model.speed_limit * model.units.length,
                    settings.run.dt / ratio, model.repulsions.empty() ? "" : " or wall_distance"));
  }
}

}  // namespace seston
