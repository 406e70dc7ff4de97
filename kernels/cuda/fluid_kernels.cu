// Compiles the fluid's simple kernels for the GPU.
#include "kernels/cuda/launch.cuh"
#include "kernels/fluid/draw.hpp"
#include "kernels/fluid/pieces.hpp"
#include "kernels/fluid/totals.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(CopyPieces<MixedFormat>);
SESTON_FOR_EACH(CopyPieces<SingleFormat>);
SESTON_FOR_EACH(CopyPieces<DoubleFormat>);
SESTON_FOR_EACH(BoostHalo<float>);
SESTON_FOR_EACH(BoostHalo<double>);

SESTON_SUM_EACH(FluidDraw);
SESTON_FOR_EACH(StoreDraw<MixedFormat>);
SESTON_FOR_EACH(StoreDraw<SingleFormat>);
SESTON_FOR_EACH(StoreDraw<DoubleFormat>);
SESTON_SUM_EACH(FluidTotals<float>);
SESTON_SUM_EACH(FluidTotals<double>);

}  // namespace seston::cuda
