// Compiles the kernels of rigid bodies for the GPU.
#include "kernels/bodies/friction.hpp"
#include "kernels/bodies/motion.hpp"
#include "kernels/cuda/launch.cuh"

namespace seston::cuda {

SESTON_BUCKET_KEYS(BodyKeys);
SESTON_BUCKET_KEYS(SphereKeys);
SESTON_FOR_EACH(SumShares<BodySums::damping>);
SESTON_FOR_EACH(SumShares<BodySums::count>);

SESTON_FOR_EACH(GatherKicks<false>);
SESTON_FOR_EACH(GatherKicks<true>);
SESTON_FOR_EACH(KickBodies);
SESTON_FOR_EACH(DriftBodies);
SESTON_FOR_EACH(PlaceBeads);
SESTON_FOR_EACH(MoveStates);
SESTON_SUM_EACH(RigidVirial);
SESTON_SUM_EACH(BodyMomentum);

SESTON_FOR_EACH(RubBeads<float>);
SESTON_FOR_EACH(RubBeads<double>);
SESTON_FOR_EACH(RubBodies);
SESTON_FOR_EACH(SettleBeads<float>);
SESTON_FOR_EACH(SettleBeads<double>);
SESTON_SUM_EACH(MeasureBeadCrowding<float>);
SESTON_SUM_EACH(MeasureBeadCrowding<double>);

}  // namespace seston::cuda
