// The columns of the CSV files.
#pragma once

#include <string>
#include <vector>

#include "seston/averages.hpp"
#include "seston/observables.hpp"

namespace seston {

struct Row {
  std::vector<std::string> names;
  std::vector<double> values;

  void add(std::string name, double value) {
    names.push_back(std::move(name));
    values.push_back(value);
  }
  void add(const std::string& name, const Double3& vector) {
    for (int axis = 0; axis < 3; ++axis) add(name + '_' + "xyz"[axis], vector[axis]);
  }
  void add(const std::string& name, const SymmetricTensor& tensor) {
    for (int a = 0; a < 3; ++a) add(name + '_' + "xyz"[a] + "xyz"[a], tensor.diagonal[a]);
    for (int a = 0; a < 3; ++a) add(name + '_' + "xyz"[a] + "yzx"[a], tensor.shear[a]);
  }
};

/// All that follows `step`. A new column is one more line here.
inline Row row_of(const Observables& observed) {
  Row row;
  row.add("time", observed.time);
  row.add("particle_kT", observed.particle_kT);
  row.add("fluid_kT", observed.fluid_kT);
  row.add("pair_energy", observed.pair_energy);
  row.add("bond_energy", observed.bond_energy);
  if (observed.angle_energy) row.add("angle_energy", *observed.angle_energy);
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

// A type may have any name, so that never begins a column's, where a spreadsheet could take it for
// a formula.

inline Row row_of(const CorrelationsAtLag& lag, const Case& settings) {
  Row row;
  const auto add_with_total = [&](const std::string& name, const Double3& by_axis) {
    row.add(name, by_axis.x + by_axis.y + by_axis.z);
    row.add(name, by_axis);
  };
  row.add("lag_steps", static_cast<double>(lag.steps));
  row.add("lag_time", lag.time);
  row.add("origins", static_cast<double>(lag.origins));
  for (std::size_t type = 0; type < lag.types.size(); ++type) {
    add_with_total("msd_" + settings.types[type].name, lag.types[type].squared_displacement);
    add_with_total("vacf_" + settings.types[type].name, lag.types[type].velocity_product);
  }
  if (lag.chains) {
    add_with_total("chain_msd", lag.chains->squared_displacement);
    add_with_total("chain_vacf", lag.chains->velocity_product);
  }
  return row;
}

inline Row row_of(const ProfileBin& bin, const Case& settings) {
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
