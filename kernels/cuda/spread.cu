// Spreading on a GPU: one block a tile, with its sums in shared memory.
#include "kernels/coupling/spread.hpp"
#include "kernels/cuda/check.cuh"

namespace seston::cuda {
namespace {

constexpr int tile_threads = 512;

template <class Spreading>
__global__ __launch_bounds__(tile_threads,
                             2) void spread_kernel(const __grid_constant__ Spreading spreading) {
  extern __shared__ __align__(16) std::int32_t sums[];
  const Int3 tile = Vec3<unsigned>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
  const Span work = spreading.work_of(tile);
  if (work.count == 0) return;
  const Region nodes = spreading.tiles.nodes_of(tile);

  for (int n = threadIdx.x; n < Spreading::sum_count / 4; n += tile_threads)
    reinterpret_cast<int4*>(sums)[n] = {};
  __syncthreads();

  for (Index k = threadIdx.x; k < work.count; k += tile_threads) {
    spreading.deposit(spreading.impulse[spreading.lists.items[work.first + k]], nodes,
                      [&](Index place, std::int32_t amount) { atomicAdd(sums + place, amount); });
  }
  __syncthreads();

  // A thread has several loads in flight before it stores the first.
  constexpr int batch = 4;
  constexpr Region whole{{}, {Tiles::side, Tiles::side, Tiles::side}};
  for (int first = threadIdx.x; first < Tiles::volume; first += batch * tile_threads) {
    typename Spreading::Node values[batch];
    typename Spreading::Node* places[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      const int n = first + b * tile_threads;
      const Int3 at = whole.node(n);
      const auto amount = Spreading::total(sums, n);
      const bool receives = amount != decltype(amount){} && at.x < nodes.size.x &&
                            at.y < nodes.size.y && at.z < nodes.size.z;
      places[b] =
          receives ? spreading.nodes + spreading.tiles.lattice.place(nodes.first + at) : nullptr;
      if (receives) values[b] = *places[b];
    }
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      if (places[b] == nullptr) continue;
      Spreading::receive(values[b], Spreading::total(sums, first + b * tile_threads));
      *places[b] = values[b];
    }
  }
}

}  // namespace

template <class Spreading>
void spread(Device& device, const Spreading& spreading) {
  constexpr int bytes = Spreading::sum_count * sizeof(std::int32_t);
  static const cudaError_t allowed = cudaFuncSetAttribute(
      spread_kernel<Spreading>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  check(allowed);
  const Vec3<unsigned> tiles = spreading.tiles.counts.template as<unsigned>();
  spread_kernel<<<dim3(tiles.x, tiles.y, tiles.z), tile_threads, bytes, device.stream()>>>(
      spreading);
  check(cudaGetLastError());
}

#define SESTON_INSTANTIATE(...) template void spread(Device&, const __VA_ARGS__&)
SESTON_EACH_SPREAD(SESTON_INSTANTIATE);

}  // namespace seston::cuda
