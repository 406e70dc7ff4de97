// The walls' motion and the loads on them, which the fluid and the particles share.
#pragma once

#include <vector>

#include "decomposition/exchange.hpp"
#include "kernels/walls/wall_table.hpp"
#include "src/config/model.hpp"
#include "src/engine/fluid_walls.hpp"

namespace seston {

class Walls {
 public:
  Walls(const Model& model, const Domain& domain);

  /// Sets the outlets and the mass corrections, which depend on the whole lattice. Collective.
  void fit_to(const FluidWalls& lattice);

  /// The walls as kernels take them. Its `loads` is null, so no forces are summed.
  WallTable table() const;

  /// Zeroes the sums of the forces, and returns them for WallTable::loads.
  ForceSum* reset_force_sums();

  /// The impulse and its moment on each wall, in the engine's units. Collective.
  std::vector<double> loads() const;

 private:
  const Model& model_;
  const Communicator& ranks_;
  Buffer<WallParams> rules_;
  Buffer<ForceSum> loads_;
};

}  // namespace seston
