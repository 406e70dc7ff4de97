// The communicator of a simulation that is given no Context.
#pragma once

#include "decomposition/communicator.hpp"
#include "seston/placement.hpp"

namespace seston {

/// MPI_COMM_WORLD. If MPI is not initialised yet, it is from now until the program exits, and is
/// prepared for `device`.
Communicator world(DeviceChoice device = DeviceChoice::cpu);

/// Finalises MPI now, if world() initialised it. At exit, CUDA would have shut down before it.
void end_world();

}  // namespace seston
