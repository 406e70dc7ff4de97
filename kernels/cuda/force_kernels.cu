// Compiles the kernels of angles, traps, walls' and spheres' repulsion, anchors and swimming for
// the GPU.
#include "kernels/cuda/launch.cuh"
#include "kernels/forces/anchors.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(KickParticles);
SESTON_FOR_EACH(KickStates);
SESTON_FOR_EACH(RecoilSpheres);
SESTON_FOR_EACH(KickSpheres);
SESTON_SUM_EACH(ExternalTotals);
SESTON_SUM_EACH(ExternalVirial);

SESTON_FOR_EACH(SumAnchorKicks);
SESTON_FOR_EACH(SumAnchorFriction);

SESTON_FOR_EACH(CopyTails);
SESTON_FOR_EACH(Swim<float>);
SESTON_FOR_EACH(Swim<double>);

}  // namespace seston::cuda
