// The columns of observables.csv.
#pragma once

#include <string>
#include <vector>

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
};

/// All that follows `step`. A new column is one more line here.
inline Row row_of(const Observables& observed) {
  Row row;
  row.add("time", observed.time);
  row.add("particle_kT", observed.particle_kT);
  row.add("fluid_kT", observed.fluid_kT);
  row.add("pair_energy", observed.pair_energy);
  row.add("bond_energy", observed.bond_energy);
  row.add("mass", observed.mass);
  row.add("momentum", observed.momentum);
  row.add("flow", observed.flow);
  return row;
}

}  // namespace seston
