// Compiles the kernels that deal with walls for the GPU.
#include "kernels/coupling/stencil_mask.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/walls/wall_links.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(DriveAtWalls<MixedFormat>);
SESTON_FOR_EACH(DriveAtWalls<SingleFormat>);
SESTON_FOR_EACH(DriveAtWalls<DoubleFormat>);
SESTON_FOR_EACH(SumWallForces<MixedFormat>);
SESTON_FOR_EACH(SumWallForces<SingleFormat>);
SESTON_FOR_EACH(SumWallForces<DoubleFormat>);
SESTON_FOR_EACH(ClearSolids<MixedFormat>);
SESTON_FOR_EACH(ClearSolids<SingleFormat>);
SESTON_FOR_EACH(ClearSolids<DoubleFormat>);

SESTON_FOR_EACH(FindStencilMask);

}  // namespace seston::cuda
