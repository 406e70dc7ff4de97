// Compiles the kernels of angles, traps, walls' repulsion and swimming for the GPU.
#include "kernels/cuda/launch.cuh"
#include "kernels/particles/fields.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(KickParticles);
SESTON_FOR_EACH(KickStates);
SESTON_SUM_EACH(FieldTotals);
SESTON_SUM_EACH(FieldVirial);

SESTON_FOR_EACH(Swim<float>);
SESTON_FOR_EACH(Swim<double>);

}  // namespace seston::cuda
