// What a simulation averages over time, in the case's units. It is the same on every rank.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "seston/vec3.hpp"

namespace seston {

/// Means over a group of particles or chains, and over time origins, for each axis.
struct Correlation {
  Double3 squared_displacement{};
  Double3 velocity_product{};
};

struct CorrelationsAtLag {
  std::int64_t steps = 0;
  double time = 0;
  std::int64_t origins = 0;           ///< The pairs of samples that were averaged.
  std::vector<Correlation> types;     ///< By index into Case::types; NaN for a type without beads.
  std::optional<Correlation> chains;  ///< Of their centres of mass.
};

/// The velocity and temperature of a layer that has always been empty are NaN.
struct LayerMeans {
  double density = 0;  ///< The fluid's mass density, or the beads' number density.
  Double3 velocity{};
  double kT = 0;  ///< Relative to the layer's flow.
};

struct ProfileBin {
  double position = 0;  ///< The bin's centre, along the axis.
  std::int64_t samples = 0;
  std::optional<LayerMeans> fluid;
  std::vector<LayerMeans> types;  ///< By index into Case::types.
};

}  // namespace seston
