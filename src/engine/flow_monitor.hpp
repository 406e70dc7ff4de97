// Monitors the speed and the compression of a driven fluid, which cannot be predicted from the
// case.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/engine/bin_sums.hpp"
#include "src/engine/fluid.hpp"

namespace seston {

class FlowMonitor {
 public:
  FlowMonitor(const Model& model, const Domain& domain, Fluid& fluid);

  /// One in about 256 of the fluid's steps. They are irregular, so that no sound wave is seen at
  /// the same phase every time.
  static bool is_due(std::int64_t fluid_step);

  /// Probes the fluid, and stabilizes its collision if the flow has become too fast for the plain
  /// one. `history` holds the densities that earlier probes found. Collective; throws RunError if
  /// the fluid runs hot or stays compressed.
  void check(const Step& present, std::vector<double>& history);

  /// Stabilizes the collision if the flow that a new stage begins with is too fast for the plain
  /// one. Collective.
  void adopt_flow(const Step& present);

 private:
  /// The speeds are those of the flow, without thermal motion.
  struct Sample {
    double mean_square = 0;
    double fastest = 0;
    std::vector<double> excesses;  ///< The mean density of each slab, minus one.
  };
  Sample probe(const Step& present);
  void stabilize_for(const Sample& sample, const Step& present);
  void check_heating(const Step& present, double speed) const;
  void check_compression(const Step& present, std::span<const double> history) const;

  const Model& model_;
  Domain domain_;
  Fluid& fluid_;
  BinSums bin_sums_;
  Buffer<Index> fastest_;
};

}  // namespace seston
