// Compiles the kernels that deal with walls for the GPU.
#include "kernels/coupling/sight.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/fluid/wall_links.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(DriveAtWalls<MixedFormat>);
SESTON_FOR_EACH(DriveAtWalls<SingleFormat>);
SESTON_FOR_EACH(DriveAtWalls<DoubleFormat>);
SESTON_FOR_EACH(LoadWalls<MixedFormat, true>);
SESTON_FOR_EACH(LoadWalls<MixedFormat, false>);
SESTON_FOR_EACH(LoadWalls<SingleFormat, true>);
SESTON_FOR_EACH(LoadWalls<SingleFormat, false>);
SESTON_FOR_EACH(LoadWalls<DoubleFormat, true>);
SESTON_FOR_EACH(LoadWalls<DoubleFormat, false>);
SESTON_FOR_EACH(ClearSolids<MixedFormat>);
SESTON_FOR_EACH(ClearSolids<SingleFormat>);
SESTON_FOR_EACH(ClearSolids<DoubleFormat>);

SESTON_FOR_EACH(LookAround);

}  // namespace seston::cuda
