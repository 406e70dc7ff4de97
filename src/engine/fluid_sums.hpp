// Sums over the fluid of the whole box, in lattice units.
#pragma once

#include <vector>

#include "kernels/analysis/fluid_temperature.hpp"
#include "src/engine/bin_sums.hpp"
#include "src/engine/fluid.hpp"

namespace seston {

/// All calls are collective. `coming` is the fluid's next step, which the temperature of an uneven
/// flow needs.
class FluidSums {
 public:
  FluidSums(const Model& model, const Domain& domain, Fluid& fluid);

  struct Totals {
    double mass;
    double kT;
    Double3 momentum;
    Double3 velocity;
  };
  Totals totals(const Step& coming);

  /// Without half of the body force.
  Double3 stored_momentum();

  /// The FluidLayerTerms of each layer. Their kinetic energy is that of thermal motion, with three
  /// degrees of freedom for each node but one.
  std::vector<double> layers(int axis, const Step& coming);

  /// The mean velocity of each layer.
  std::vector<Double3> layer_flows(int axis);

 private:
  auto sum_nodes();
  template <class Real>
  NodeTemperature<Real> temperature(bool looks_ahead) const;
  std::vector<double> sum_layers(int axis, bool looks_ahead);

  const Model& model_;
  Domain domain_;
  Fluid& fluid_;
  BinSums bin_sums_;
};

}  // namespace seston
