// Compiles the fluid's simple kernels for the GPU.
#include "kernels/analysis/fluid_temperature.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/fluid/draw.hpp"
#include "kernels/fluid/pieces.hpp"
#include "kernels/fluid/probes.hpp"
#include "kernels/fluid/staggered.hpp"
#include "kernels/fluid/totals.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(CopyPieces<MixedFormat>);
SESTON_FOR_EACH(CopyPieces<SingleFormat>);
SESTON_FOR_EACH(CopyPieces<DoubleFormat>);
SESTON_FOR_EACH(BoostHalo<float>);
SESTON_FOR_EACH(BoostHalo<double>);

SESTON_SUM_EACH(FluidDraw);
SESTON_FOR_EACH(StoreFlow<MixedFormat>);
SESTON_FOR_EACH(StoreFlow<SingleFormat>);
SESTON_FOR_EACH(StoreFlow<DoubleFormat>);
SESTON_FOR_EACH(AddDraw<MixedFormat>);
SESTON_FOR_EACH(AddDraw<SingleFormat>);
SESTON_FOR_EACH(AddDraw<DoubleFormat>);
SESTON_FOR_EACH(AverageMomentum<float>);
SESTON_FOR_EACH(AverageMomentum<double>);
SESTON_SUM_EACH(StaggeredMomentum<float>);
SESTON_SUM_EACH(StaggeredMomentum<double>);
SESTON_FOR_EACH(SubtractStaggered<float>);
SESTON_FOR_EACH(SubtractStaggered<double>);
SESTON_FOR_EACH(ProbeFluid<float>);
SESTON_FOR_EACH(ProbeFluid<double>);
SESTON_SUM_EACH(NodeTemperature<float>);
SESTON_SUM_EACH(NodeTemperature<double>);
SESTON_SUM_EACH(FluidTotals<float>);
SESTON_SUM_EACH(FluidTotals<double>);

}  // namespace seston::cuda
