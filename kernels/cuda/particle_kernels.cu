// Compiles the kernels that sort, list, send and measure particles for the GPU.
#include "kernels/cuda/launch.cuh"
#include "kernels/particles/pack_buffers.hpp"
#include "kernels/particles/random_kick.hpp"
#include "kernels/particles/reorder.hpp"
#include "kernels/particles/totals.hpp"

namespace seston::cuda {

SESTON_FOR_EACH(ImportStates);
SESTON_FOR_EACH(HoldVelocities);
SESTON_FOR_EACH(CountBondWords);
SESTON_FOR_EACH(ExportBondWords);
SESTON_BUCKET_KEYS(OwnCellKeys);
SESTON_BUCKET_KEYS(GhostCellKeys);
SESTON_FOR_EACH(ReorderParticles);
SESTON_FOR_EACH(ReorderVelocities);
SESTON_FOR_EACH(EnterIds);
SESTON_FOR_EACH(FindPartners);
SESTON_FOR_EACH(CheckBondLengths);
SESTON_FOR_EACH(FindNeighbours<false>);
SESTON_FOR_EACH(FindNeighbours<true>);

SESTON_BUCKET_KEYS(MigrantKeys);
SESTON_FOR_EACH(PackMigrants);
SESTON_FOR_EACH(UnpackMigrants);
SESTON_BUCKET_KEYS(GhostKeys);
SESTON_FOR_EACH(PackNewGhosts);
SESTON_FOR_EACH(MarkGhosted);
SESTON_FOR_EACH(UnpackNewGhosts);
SESTON_FOR_EACH(PackGhostUpdates);
SESTON_FOR_EACH(UnpackGhostUpdates);

SESTON_SUM_EACH(ParticleTotals);
SESTON_FOR_EACH(KickOverlapping);
SESTON_FOR_EACH(ExportStates);

}  // namespace seston::cuda
