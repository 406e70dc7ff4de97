// Compiles the kernels of rigid bodies for the GPU.
#include "kernels/bodies/friction.hpp"
#include "kernels/bodies/motion.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/forces/bead_kicks.hpp"

namespace seston::cuda {

SESTON_BUCKET_KEYS(BodyKeys);
SESTON_BUCKET_KEYS(SphereKeys);
SESTON_FOR_EACH(SumBeadImpulses<BodySums::damping>);
SESTON_FOR_EACH(SumBeadImpulses<BodySums::count>);

SESTON_FOR_EACH(GatherKicks<false>);
SESTON_FOR_EACH(GatherKicks<true>);
SESTON_FOR_EACH(KickBodies);
SESTON_FOR_EACH(DriftBodies);
SESTON_FOR_EACH(PlaceBeads);
SESTON_FOR_EACH(SetBeadVelocities);
SESTON_SUM_EACH(RigidVirial);
SESTON_SUM_EACH(BodyMomentum);

SESTON_FOR_EACH(ApplyBeadFriction<float>);
SESTON_FOR_EACH(ApplyBeadFriction<double>);
SESTON_FOR_EACH(ApplyBodyFriction);
SESTON_FOR_EACH(RecordBeadImpulses<float>);
SESTON_FOR_EACH(RecordBeadImpulses<double>);
SESTON_SUM_EACH(MeasureBeadOverlap<float>);
SESTON_SUM_EACH(MeasureBeadOverlap<double>);

}  // namespace seston::cuda
