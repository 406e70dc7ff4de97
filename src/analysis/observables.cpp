#include "src/analysis/observables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/suggest.hpp"
#include "src/analysis/measurements.hpp"
#include "src/analysis/pressure.hpp"

namespace seston {
namespace {

struct Registered {
  std::string name;
  void (*add_columns)(Measurements&, NamedValues&);
};
#define SESTON_ENTRY(NAME) {.name = #NAME, .add_columns = observe_##NAME},
const std::vector<Registered> registry{SESTON_EACH_OBSERVABLE(SESTON_ENTRY)};

/// Whether a spreadsheet shows a cell that begins with this name as text.
bool stays_text(const std::string& name) { return name.find_first_of("=+-@ \t") != 0; }

/// An anchored type's columns begin with its name. The name gets the prefix "type_" if a wall has
/// it too, if a spreadsheet would read it as a formula, or if it has a line break.
void add_anchors(NamedValues& row, const Observables& observed) {
  std::set<std::string> walls;
  for (const WallLoad& wall : observed.walls) walls.insert(wall.name);
  std::set<std::string> taken = walls;
  for (const AnchorLoad& anchor : observed.anchors) taken.insert(anchor.name);
  for (const AnchorLoad& anchor : observed.anchors) {
    std::string name = anchor.name;
    std::ranges::replace_if(
        name, [](char letter) { return letter == '\n' || letter == '\r'; }, '_');
    if (name != anchor.name || !stays_text(name) || walls.contains(name)) {
      do name.insert(0, "type_");
      while (!taken.insert(name).second);
    }
    row.add(name + "_force", anchor.force);
  }
}

}  // namespace

NamedValues columns_of(const Observables& observed) {
  NamedValues row;
  row.add("time", observed.time);
  row.add("particle_kT", observed.particle_kT);
  row.add("fluid_kT", observed.fluid_kT);
  row.add("pair_energy", observed.pair_energy);
  row.add("bond_energy", observed.bond_energy);
  if (observed.angle_energy) row.add("angle_energy", *observed.angle_energy);
  if (observed.dihedral_energy) row.add("dihedral_energy", *observed.dihedral_energy);
  if (observed.trap_energy) row.add("trap_energy", *observed.trap_energy);
  row.add("mass", observed.mass);
  row.add("momentum", observed.momentum);
  row.add("flow", observed.flow);
  if (const auto& shear = observed.shear) {
    row.add("shear_offset", shear->offset);
    row.add("shear_stress", shear->stress);
    if (shear->viscosity) row.add("viscosity", *shear->viscosity);
  }
  if (!observed.walls.empty()) row.add("wall_energy", observed.wall_energy);
  for (const WallLoad& wall : observed.walls) {
    row.add(wall.name + "_force", wall.force);
    row.add(wall.name + "_torque", wall.torque);
  }
  add_anchors(row, observed);
  if (observed.pressure) {
    row.add("pressure", observed.pressure->mean_diagonal());
    row.add("pressure", *observed.pressure);
  }
  if (observed.fluid_pressure) row.add("fluid_pressure", *observed.fluid_pressure);
  if (const auto& chains = observed.chain_sizes) {
    row.add("chain_rg2", chains->rg2);
    if (chains->re2) row.add("chain_re2", *chains->re2);
    row.add("chain_rh", chains->rh);
  }
  return row;
}

double NamedValues::operator[](std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return values[found - names.begin()];
  throw InputError(fmt::format("no value is named \"{}\"{}", name, did_you_mean(name, names)));
}

void NamedValues::add(std::string name, double value) {
  names.push_back(std::move(name));
  values.push_back(value);
}

void NamedValues::add(const std::string& name, const Double3& vector) {
  for (int axis = 0; axis < 3; ++axis) add(name + '_' + "xyz"[axis], vector[axis]);
}

void NamedValues::add(const std::string& name, const SymmetricTensor& tensor) {
  for (int a = 0; a < 3; ++a) add(name + '_' + "xyz"[a] + "xyz"[a], tensor.diagonal[a]);
  for (int a = 0; a < 3; ++a) add(name + '_' + "xyz"[a] + "yzx"[a], tensor.shear[a]);
}

void check_observable_names(const Case& settings) {
  if (!settings.output.observables) return;
  std::vector<std::string> known(registry.size());
  std::ranges::transform(registry, known.begin(), &Registered::name);
  for (const std::string& name : *settings.output.observables) {
    if (std::ranges::count(known, lower_case(name)) > 0) continue;
    throw settings.error("output.observables",
                         fmt::format("\"{}\" is not one of this version's: {}{}", name,
                                     fmt::join(known, ", "), did_you_mean(name, known)));
  }
}

Observables observe(Measurements& measured) {
  Engine& engine = measured.engine;
  const OutputSettings& output = measured.settings.output;
  Observables seen = engine.observe();
  if (output.pressure || engine.model.shear_velocity) {
    if (engine.particles) seen.pressure = particle_pressure(engine);
    if (engine.fluid) seen.fluid_pressure = fluid_pressure(engine);
  }
  if (engine.model.shear_velocity) seen.shear = shear_response(engine, seen);
  if (!output.pressure) seen.pressure = seen.fluid_pressure = std::nullopt;
  if (output.chain_sizes && measured.chains() != nullptr)
    seen.chain_sizes = measured.chains()->sizes();

  seen.columns = columns_of(seen);
  for (const Registered& entry : registry) {
    if (output.observables && std::ranges::count(*output.observables, entry.name, lower_case) > 0)
      entry.add_columns(measured, seen.columns);
  }
  return seen;
}

}  // namespace seston
