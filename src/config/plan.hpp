// How a model is laid out on the ranks. None of these choices changes a bit of the results.
#pragma once

#include "decomposition/memory_limits.hpp"
#include "decomposition/rank_grid.hpp"
#include "kernels/particles/cells.hpp"
#include "seston/placement.hpp"
#include "src/config/model.hpp"

namespace seston {

/// Lengths are in the engine's units.
struct Plan {
  RankGrid grid;
  Int3 fluid_halo{};
  double skin = 0;  ///< Lists hold until some particle has moved half of this.
  double ghost_width = 0;
  /// Near a Lees-Edwards boundary, a stencil may reach this much further along x.
  double slack = 0;
  double widest_ghosts = 0;      ///< Ghosts come from the next block only.
  bool may_skip_blocks = false;  ///< Whether a particle can cross a whole block between rebuilds.
  double cell_size = 0;

  /// How far a particle can be from its position at the last rebuild when its impulse is spread.
  double drift() const { return skin / 2 + coupled_speed_limit / 2 + 0.01; }

  CellGrid cell_grid(const Model& model, int rank) const;
};

/// Throws InputError if the blocks would be too thin.
Plan make_plan(const Model& model, int rank_count, const Placement& placement, bool on_gpu);

/// The device memory that the largest block needs, if its particles are spread evenly.
double bytes_per_rank(const Model& model, const Plan& plan);

/// Throws InputError if that is more than `available`, or more than a rank can index.
void check_memory(const Model& model, const Plan& plan, const MemoryLimit& available);

}  // namespace seston
