// Compiles the kernels of the measurements for the GPU.
#include "kernels/analysis/chains.hpp"
#include "kernels/analysis/correlation.hpp"
#include "kernels/analysis/pressure.hpp"
#include "kernels/analysis/profile.hpp"
#include "kernels/cuda/launch.cuh"

namespace seston::cuda {

SESTON_SUM_EACH(ContactVirial);
SESTON_SUM_EACH(FluidPressure<MixedFormat>);
SESTON_SUM_EACH(FluidPressure<SingleFormat>);
SESTON_SUM_EACH(FluidPressure<DoubleFormat>);
SESTON_FOR_EACH(BeadPoints);
SESTON_SUM_EACH(Correlate);
SESTON_FOR_EACH(UnwrapChains);
SESTON_FOR_EACH(ChainPoints);
SESTON_SUM_EACH(ChainExtents);
SESTON_SUM_EACH(InverseDistances);
SESTON_FOR_EACH(FluidLayers<float>);
SESTON_FOR_EACH(FluidLayers<double>);
SESTON_FOR_EACH(BeadLayers<float>);
SESTON_FOR_EACH(BeadLayers<double>);
SESTON_SUM_EACH(SumThermalMotion<float>);
SESTON_SUM_EACH(SumThermalMotion<double>);
SESTON_FOR_EACH(RecordPeculiarMomentum<float>);
SESTON_FOR_EACH(RecordPeculiarMomentum<double>);

}  // namespace seston::cuda
