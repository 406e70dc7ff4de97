// Compiles the kernels that move particles and couple them to the fluid for the GPU.
#include "kernels/coupling/implicit_coupling.hpp"
#include "kernels/coupling/spread.hpp"
#include "kernels/cuda/launch.cuh"

namespace seston::cuda {

SESTON_FOR_EACH(MoveParticles<Scope::plain, LangevinMedium>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<float, 2>>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<float, 3>>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<float, 4>>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<double, 2>>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<double, 3>>);
SESTON_FOR_EACH(MoveParticles<Scope::plain, FluidMedium<double, 4>>);
SESTON_FOR_EACH(MoveParticles<Scope::full, LangevinMedium>);
SESTON_FOR_EACH(MoveParticles<Scope::full, FluidMedium<float>>);
SESTON_FOR_EACH(MoveParticles<Scope::full, FluidMedium<double>>);

SESTON_BUCKET_KEYS(TileKeys);

SESTON_FOR_EACH(BeginStep);
SESTON_SUM_EACH(MeasureOverlap<float>);
SESTON_SUM_EACH(MeasureOverlap<double>);
SESTON_FOR_EACH(CorrectFriction<float>);
SESTON_FOR_EACH(CorrectFriction<double>);

}  // namespace seston::cuda
