// What a case says about its flow before it runs. The fluid's cells must be resolved.
#pragma once

#include "seston/case.hpp"

namespace seston {

/// In the case's units.
struct FlowEstimate {
  double speed = 0;   ///< The highest speed.
  double length = 0;  ///< The width or diameter of what it passes through or around.
};

/// The fastest of the flows that the case prescribes: the first one, a shear, an inlet or a wall.
FlowEstimate prescribed_flow(const Case& settings);

/// The fastest of the prescribed flows and of the Stokes flows that pressures and forces drive.
/// These are exact in a slit or a pipe, and estimated from the pore size among other solids.
FlowEstimate expected_flow(const Case& settings);

/// The difference in pressure over the mean speed, for a flow that two outlets drive along an axis
/// through a slit or a pipe. It is infinite for any other case.
double channel_resistance(const Case& settings, int axis);

/// Whether anything but thermal noise moves the fluid or the particles. It needs no fluid.
bool is_driven(const Case& settings);

/// Whether the mean flow stays the same everywhere.
bool has_uniform_flow(Case settings);

}  // namespace seston
