#include "src/config/model.hpp"

#include <algorithm>
#include <cmath>

#include "io/case/case_file.hpp"
#include "src/config/contacts.hpp"
#include "src/config/flow_estimate.hpp"
#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

double shortest_edge(const Double3& box) { return std::min({box.x, box.y, box.z}); }

/// The ranges of a case's potentials, in its own units.
struct Ranges {
  double pairs = 0;
  double bonds = 0;
  double bounded_bonds = 0;
  bool has_unbounded_bond = false;

  explicit Ranges(const ResolvedCase& resolved) {
    for (const PairSettings& pair : resolved.settings.pairs)
      pairs = std::max(pairs, extent_of(pair, 0).cutoff);
    if (resolved.group_counts[bond_kind] == 0) return;
    for (const BondSettings& bond : resolved.settings.bonds) {
      const BondExtent extent = extent_of(bond, resolved.settings.run.kT);
      bonds = std::max(bonds, extent.reach);
      bounded_bonds = std::max(bounded_bonds, extent.is_bounded ? extent.reach : 0);
      has_unbounded_bond |= !extent.is_bounded;
    }
  }
};

Units choose_units(const Case& settings, const Ranges& ranges) {
  const Double3 box = *settings.box.size;
  if (settings.fluid) return lattice_units(settings);
  const double mass = *std::ranges::min(settings.types, {}, &ParticleType::mass).mass;
  const double range = std::max(ranges.pairs, ranges.bonds);
  const double thermal_path = 100 * std::sqrt(settings.run.kT / mass) * settings.run.dt;
  return {range > 0          ? range
          : thermal_path > 0 ? thermal_path
                             : shortest_edge(box),
          settings.run.dt, mass};
}

FluidModel convert_fluid(const ResolvedCase& resolved, const Units& units) {
  const Case& settings = resolved.settings;
  const FluidSettings& fluid = *settings.fluid;
  const LatticeFluid lattice(settings);
  return {.cells = *fluid.cells,
          .viscosities = lattice.viscosities,
          .force = fluid.force_density * (std::pow(units.length, 3) / units.force()),
          .initial_velocity = fluid.initial_velocity / units.velocity(),
          .stencil = fluid.stencil,
          .substeps = fluid.substeps,
          .precision = *fluid.precision,
          .limits = lattice,
          .starts_stabilized =
              lattice.viscosities.is_trt &&
              lattice.needs_stabilizing(prescribed_flow(settings).speed / units.velocity()),
          .has_uniform_flow = !resolved.inherits_flow && has_uniform_flow(settings)};
}

void add_types(Model& model, const Case& settings) {
  const Units& units = model.units;
  const auto has_drive = [](const ParticleType& type) {
    return type.trap_stiffness || type.oscillating_force != Double3{};
  };
  const bool has_drives = std::ranges::any_of(settings.types, has_drive);
  const bool has_swimmers = std::ranges::any_of(
      settings.types, [](const ParticleType& type) { return type.thrust != 0; });
  for (const ParticleType& type : settings.types) {
    const double mass = *type.mass / units.mass;
    const auto friction = float(*type.friction * units.time / units.mass);
    if (type.fixed || type.trap_stiffness) model.anchors.push_back({type.name, model.types.size()});
    model.types.push_back({.force = type.force / units.force(),
                           .inverse_mass = type.fixed ? 0 : 1 / mass,
                           .mass = mass,
                           .friction = friction,
                           .noise = noise_of(friction, model.kT)});
    if (has_walls(settings)) model.repulsions.push_back(make_params(type, units));
    if (has_drives) {
      model.drives.push_back(
          {.stiffness = type.trap_stiffness.value_or(Double3{}) * (units.length / units.force()),
           .centre = model.from_case(type.trap_center),
           .velocity = type.trap_velocity / units.velocity(),
           .amplitude = type.oscillating_force / units.force(),
           .frequency = units.time / type.oscillation_period.value_or(INFINITY)});
    }
    if (has_swimmers) {
      const bool has_tail = settings.fluid && type.thrust != 0;
      model.swimmers.push_back(
          {type.thrust / units.force(), has_tail ? type.dipole_length / units.length : 0,
           noise_of(float(type.rotational_diffusion.value_or(0) * units.time), 1)});
    }
  }
}

void add_body_sources(Model& model, const ResolvedCase& resolved) {
  const Case& settings = resolved.settings;
  for (std::size_t k = 0; k < settings.particles.size(); ++k) {
    const auto* spheres = std::get_if<SphereSource>(&settings.particles[k].kind);
    if (spheres == nullptr && !has_rigid_molecules(settings.particles[k])) continue;
    model.body_sources.resize(settings.particles.size());
    if (spheres != nullptr) model.body_sources[k] = make_body_source(*spheres, resolved, model);
  }
  model.contacts = make_contacts(resolved, model.units);
}

/// The window is the box halved as often as the interactions allow, which makes compact positions
/// more precise.
void choose_window(Model& model, const Ranges& ranges) {
  const double spacing = mean_spacing(model.box, model.particle_count);
  model.window =
      std::max((ranges.has_unbounded_bond ? 4096 : 64) * model.interaction_length(), 16 * spacing);
  for (int a = 0; a < 3; ++a) {
    // Along a closed axis the window may be twice the box, so that the two walls stay apart.
    const int halvings = std::clamp(std::ilogb(model.box[a] / model.window),
                                    model.periodic[a] ? 0 : -1, box_bits - 32);
    model.space.compact_shift[a] = box_bits - 32 - halvings;
    model.space.compact_step[a] = float(std::ldexp(model.box[a], -32 - halvings));
    model.space.ticks_per_length[a] = double(box_ticks) / model.box[a];
  }
}

void add_force_field(Model& model, const Case& settings) {
  const std::size_t type_count = settings.types.size();
  model.pairs.resize(type_count * type_count);
  std::size_t pieces = 0;
  for (const PairSettings& pair : settings.pairs)
    if (const auto* table = std::get_if<TableSettings>(&pair.potential))
      pieces += table->distances.size();
  model.spline->reserve(pieces);

  // The sums hold forces far above those of the strongest potential, and far below.
  double strongest = 0;
  const auto consider = [&](const auto& rule, double r) {
    strongest = std::max(strongest, std::abs(evaluate(rule, r * r).force_over_r) * r);
  };
  for (const PairSettings& pair : settings.pairs) {
    const std::size_t a = index_of(settings.types, pair.types[0]);
    const std::size_t b = index_of(settings.types, pair.types[1]);
    const PairParams rule = make_params(pair, model.units, *model.spline);
    model.pairs[a * type_count + b] = model.pairs[b * type_count + a] = rule;
    model.has_rare_potentials |= rule.potential.index() >= plain_count<PairParams>;
    consider(rule, extent_of(pair, settings.run.kT).steepest / model.units.length);
  }
  // A table's hard core may have any force. One that no particle survives for a step needs no room.
  if (pieces > 0) {
    const double heaviest = std::ranges::max(model.types, {}, &TypeParams::mass).mass;
    strongest = std::min(strongest, heaviest * model.speed_limit / (model.step * model.step));
  }
  for (const BondSettings& bond : settings.bonds)
    model.bonds.push_back(make_params(bond, model.units, model.longest_bond()));
  for (std::size_t k = 0; model.bond_count > 0 && k < model.bonds.size(); ++k) {
    model.has_rare_potentials |= model.bonds[k].potential.index() >= plain_count<BondParams>;
    consider(model.bonds[k], model.bonds[k].is_bounded
                                 ? 0.9 * extent_of(settings.bonds[k], 0).reach / model.units.length
                                 : 2 * model.interaction_length());
  }
  if (strongest > 0)
    model.force_scale =
        std::ldexp(ForceField::largest_scaled, -std::max(std::ilogb(strongest) + 18, -60));
}

}  // namespace

double Model::interaction_length() const {
  const double range = std::max(pair_range, bond_reach);
  return range > 0 ? range : shortest_edge(box) / 8;
}

double Model::longest_bond() const {
  double period = window;
  for (int a = 0; a < 3; ++a) period = periodic[a] ? std::min(period, box[a]) : period;
  return 0.49 * period;
}

bool Model::has_drifting_particles() const {
  const auto is_pulled = [](const auto& rule) { return rule.force != Double3{}; };
  return is_driven &&
         (!anchors.empty() || !drives.empty() || std::ranges::any_of(types, is_pulled) ||
          std::ranges::any_of(body_sources, is_pulled, &BodySource::rule));
}

double Model::longest_dipole() const {
  double longest = 0;
  for (const SwimParams& rule : swimmers) longest = std::max(longest, std::abs(rule.dipole_length));
  return longest;
}

double Model::probe_reach() const {
  if (!fluid || swimmers.empty()) return 0;
  return 1.02 * std::max<double>(SwimParams::span, repulsions.empty() ? 0 : longest_dipole());
}

FixedPosition Model::to_fixed_point(const Double3& position, Int3& image) const {
  FixedPosition ticks{};
  for (int a = 0; a < 3; ++a) {
    const long double boxes =
        (static_cast<long double>(position[a]) - case_origin[a]) / case_box[a];
    const long double whole = std::floor(boxes);
    image[a] += static_cast<int>(whole);
    ticks[a] = std::min<std::int64_t>(std::llrint((boxes - whole) * box_ticks), box_ticks - 1);
  }
  return ticks;
}

Model make_model(const ResolvedCase& given) {
  const ResolvedCase resolved = without_unused(given);
  const Case& settings = resolved.settings;
  const Ranges ranges(resolved);
  const Units units = choose_units(settings, ranges);
  Model model{.units = units,
              .case_origin = *settings.box.origin,
              .case_box = *settings.box.size,
              .case_dt = settings.run.dt,
              .box = *settings.box.size / units.length,
              .periodic = settings.box.periodic,
              .kT = settings.run.kT / units.energy(),
              .seed = settings.run.seed,
              .is_driven = resolved.inherits_flow || is_driven(settings),
              .particle_count = resolved.particle_count,
              .bond_count = resolved.group_counts[bond_kind],
              .pair_range = ranges.pairs / units.length,
              .bond_reach = ranges.bonds / units.length};
  if (settings.fluid) {
    model.fluid = convert_fluid(resolved, units);
    model.box = model.fluid->cells.as<double>();
    model.step = 1.0 / model.fluid->substeps;
  }
  if (settings.shear) {
    model.shear_velocity = settings.shear->rate * units.time * model.box.y;
    if (settings.shear->developed) model.initial_shear_rate = settings.shear->rate * units.time;
  }
  add_types(model, settings);
  add_body_sources(model, resolved);
  for_each_bonded_kind([&]<class Type>(const BondedKind& kind, std::vector<Type> Case::*types) {
    if constexpr (Type::kind != bond_kind) {
      const auto convert = [&](const auto& of) { return AngularParams(of.convert(units)); };
      for (const Type& type : settings.*types)
        if (resolved.group_counts[kind] > 0)
          model.angular[kind].push_back(std::visit(convert, type.potential));
    }
  });

  // A particle that jumps half a potential's range in one step is no longer being integrated.
  const double hard_range = std::max(ranges.pairs, ranges.bounded_bonds) / units.length;
  model.speed_limit = hard_range > 0 ? hard_range / 2 : shortest_edge(model.box) / 4;
  if (model.fluid) model.speed_limit = std::min(model.speed_limit, coupled_speed_limit);

  for (const RepulsionParams& rule : model.repulsions)
    model.speed_limit = std::min<double>(model.speed_limit, rule.closest());

  choose_window(model, ranges);
  add_force_field(model, settings);
  return model;
}

}  // namespace seston
