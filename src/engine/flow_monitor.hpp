// Watches a driven fluid for what a case cannot tell in advance: how fast it flows, and how far it
// is compressed.
#pragma once

#include <cstdint>
#include <vector>

#include "src/engine/bin_sums.hpp"
#include "src/engine/fluid.hpp"

namespace seston {

class FlowMonitor {
 public:
  FlowMonitor(const Model& model, const Neighbourhood& around, Fluid& fluid);

  /// One in about 256 of the fluid's steps. They are irregular, so that no sound wave is seen at
  /// the same phase every time.
  static bool is_due(std::int64_t fluid_step);

  /// Probes the fluid, and stabilizes its collision if the flow has become too fast for the plain
  /// one. `history` holds the densities that earlier probes found. Collective; throws RunError if
  /// the fluid runs hot or stays compressed.
  void check(const Step& present, std::vector<double>& history);

 private:
  void check_speed(const Step& present, double mean_square, double fastest);
  void check_compression(const Step& present, const std::vector<double>& history) const;

  const Model& model_;
  Neighbourhood around_;
  Fluid& fluid_;
  BinSums bin_sums_;
  Buffer<Index> fastest_;
};

}  // namespace seston
