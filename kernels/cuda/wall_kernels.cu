// Compiles the kernels that deal with walls for the GPU.
#include "kernels/coupling/stencil_mask.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/walls/wall_links.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(DriveAtWalls<MixedFormat>);
SESTON_FOR_EACH(DriveAtWalls<SingleFormat>);
SESTON_FOR_EACH(DriveAtWalls<DoubleFormat>);
SESTON_FOR_EACH(SumWallForces<MixedFormat, true>);
SESTON_FOR_EACH(SumWallForces<MixedFormat, false>);
SESTON_FOR_EACH(SumWallForces<SingleFormat, true>);
SESTON_FOR_EACH(SumWallForces<SingleFormat, false>);
SESTON_FOR_EACH(SumWallForces<DoubleFormat, true>);
SESTON_FOR_EACH(SumWallForces<DoubleFormat, false>);
SESTON_FOR_EACH(ClearSolids<MixedFormat>);
SESTON_FOR_EACH(ClearSolids<SingleFormat>);
SESTON_FOR_EACH(ClearSolids<DoubleFormat>);

SESTON_FOR_EACH(FindStencilMask);

}  // namespace seston::cuda
