// Spreading on a GPU: one block a tile, with its sums in shared memory.
#include "kernels/coupling/spread.hpp"
#include "kernels/cuda/enqueue.cuh"

namespace seston::cuda {
namespace {

constexpr int tile_threads = 512;

template <class Spreading, class Real>
__device__ void add_to_node(Conserved<Real>& node, const Vec3<Real>& amount) {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12020  // CUDA 12.0 has no atomics on vectors
  // Only this thread adds to the node, but an atomic does not wait for a load. It flushes subnormal
  // numbers, of which a thermal fluid has none.
  if constexpr (Spreading::has_one_limb) {
    atomicAdd(reinterpret_cast<float4*>(&node),
              {-0.0F, -(0 - amount.x), -(0 - amount.y), -(0 - amount.z)});
    return;
  }
#endif
  Conserved<Real> value = node;
  Spreading::receive(value, amount);
  node = value;
}

template <class Spreading>
__global__ __launch_bounds__(tile_threads, Spreading::has_one_limb ? 3 : 2) void spread_kernel(
    const __grid_constant__ Spreading spreading) {
  extern __shared__ __align__(16) std::int32_t sums[];
  const Int3 tile = Vec3<unsigned>{blockIdx.x, blockIdx.y, blockIdx.z / Spreading::parts}.as<int>();
  await_earlier_kernels();
  const Span work = spreading.work_of(tile);
  if (work.count == 0) return;
  const Region nodes =
      spreading.tiles.nodes_of(tile, blockIdx.z % Spreading::parts, Spreading::depth);

  // Each impulse is fetched while the one before it, or the clearing, is under way.
  const auto fetch = [&](Index k) {
    return k < work.count ? spreading.listed(work.first + k) : typename Spreading::Source{};
  };
  auto next = fetch(threadIdx.x);
  for (int n = threadIdx.x; n < Spreading::sum_count / 4; n += tile_threads)
    reinterpret_cast<int4*>(sums)[n] = {};
  __syncthreads();

  for (Index k = threadIdx.x; k < work.count; k += tile_threads) {
    const auto source = next;
    next = fetch(k + tile_threads);
    spreading.deposit(source, nodes,
                      [&](Index place, std::int32_t amount) { atomicAdd(sums + place, amount); });
  }
  __syncthreads();

  constexpr Region whole{{}, {Tiles::side, Tiles::side, Tiles::side}};
#pragma unroll 4
  for (int n = threadIdx.x; n < Spreading::volume; n += tile_threads) {
    const Int3 at = whole.node(n);
    const auto amount = Spreading::total(sums, n);
    if (amount != decltype(amount){} && at.x < nodes.size.x && at.y < nodes.size.y &&
        at.z < nodes.size.z)
      add_to_node<Spreading>(spreading.nodes[spreading.tiles.lattice.index(nodes.first + at)],
                             amount);
  }
}

}  // namespace

template <class Spreading>
void spread(Device& device, const Spreading& spreading) {
  constexpr int bytes = Spreading::sum_count * sizeof(std::int32_t);

  const Vec3<unsigned> tiles = spreading.tiles.counts.template as<unsigned>();
  enqueue<spread_kernel<Spreading>>(device, {tiles.x, tiles.y, tiles.z * Spreading::parts},
                                    tile_threads, bytes, spreading);
}

#define SESTON_INSTANTIATE(...) template void spread(Device&, const __VA_ARGS__&)
SESTON_EACH_SPREAD(SESTON_INSTANTIATE);

}  // namespace seston::cuda
