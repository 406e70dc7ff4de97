// The columns of the CSV files.
#pragma once

#include <string>
#include <vector>

#include "seston/averages.hpp"
#include "seston/case.hpp"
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

// No two columns of a row have the same name, and none begins as a spreadsheet's formula would.

/// All that follows `step`.
Row row_of(const Observables& observed);
Row row_of(const CorrelationsAtLag& lag, const Case& settings);
Row row_of(const ProfileBin& bin, const Case& settings);

}  // namespace seston
