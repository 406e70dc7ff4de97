// A fluid in lattice units, for tests that are about the lattice itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {

inline const std::string lattice_text = R"(
run = {dt = 1, steps = 0, seed = 5}
fluid = {spacing = 1, density = 1, kinematic_viscosity = 0.1}
)";

/// The mean of a figure that is taken every so many steps.
inline Estimate mean_over_run(const Rig& rig, int samples, int interval,
                              const std::function<double()>& figure) {
  std::vector<double> series;
  for (int sample = 0; sample < samples; ++sample) {
    rig->advance(interval);
    series.push_back(figure());
  }
  return estimate(series);
}

}  // namespace seston::test
