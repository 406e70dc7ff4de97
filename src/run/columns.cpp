#include "src/run/columns.hpp"

#include <algorithm>
#include <set>

namespace seston {
namespace {

/// Whether a spreadsheet shows a cell that begins with this name as text.
bool stays_text(const std::string& name) { return name.find_first_of("=+-@ \t") != 0; }

/// An anchored type's columns begin with its name. If a wall has that name, or it would not stay
/// text or on one line, "type_" goes before it until it is free.
void add_anchors(Row& row, const Observables& observed) {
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

/// The end of the name of a type's sum over the axes. Beside the type "b", whose part along x is
/// msd_b_x, the type "b_x" has msd_b_x_total.
std::string name_of_total(const Case& settings, std::string name) {
  const auto is_type = [&](const std::string& text) {
    return std::ranges::find(settings.types, text, &ParticleType::name) != settings.types.end();
  };
  const bool ends_in_axis = name.ends_with("_x") || name.ends_with("_y") || name.ends_with("_z");
  if (!ends_in_axis || !is_type(name.substr(0, name.size() - 2))) return name;
  do name += "_total";
  while (is_type(name));
  return name;
}

}  // namespace

// A new column is one more line here.
Row row_of(const Observables& observed) {
  Row row;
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

Row row_of(const CorrelationsAtLag& lag, const Case& settings) {
  Row row;
  const auto add_with_total = [&](const std::string& total, const std::string& name,
                                  const Double3& by_axis) {
    row.add(total, by_axis.x + by_axis.y + by_axis.z);
    row.add(name, by_axis);
  };
  row.add("lag_steps", static_cast<double>(lag.steps));
  row.add("lag_time", lag.time);
  row.add("origins", static_cast<double>(lag.origins));
  for (std::size_t type = 0; type < lag.types.size(); ++type) {
    const std::string& name = settings.types[type].name;
    const std::string total = name_of_total(settings, name);
    add_with_total("msd_" + total, "msd_" + name, lag.types[type].squared_displacement);
    add_with_total("vacf_" + total, "vacf_" + name, lag.types[type].velocity_product);
  }
  if (lag.chains) {
    add_with_total("chain_msd", "chain_msd", lag.chains->squared_displacement);
    add_with_total("chain_vacf", "chain_vacf", lag.chains->velocity_product);
  }
  return row;
}

Row row_of(const ProfileBin& bin, const Case& settings) {
  Row row;
  const auto add_layer = [&](const std::string& prefix, const LayerMeans& layer,
                             const std::string& suffix) {
    row.add(prefix + "density" + suffix, layer.density);
    row.add(prefix + "velocity" + suffix, layer.velocity);
    row.add(prefix + "kT" + suffix, layer.kT);
  };
  row.add(std::string(1, "xyz"[static_cast<int>(*settings.output.profile_axis)]), bin.position);
  row.add("samples", static_cast<double>(bin.samples));
  if (bin.fluid) add_layer("fluid_", *bin.fluid, "");
  for (std::size_t type = 0; type < bin.types.size(); ++type)
    add_layer("", bin.types[type], '_' + settings.types[type].name);
  return row;
}

}  // namespace seston
