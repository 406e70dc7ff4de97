// The fluid's step on a GPU. A block of threads marches up a column, one thread a node. Populations
// stream along x and y through shared memory, and along z through registers.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/cuda/enqueue.cuh"
#include "kernels/fluid/update.hpp"

#ifndef FLUID_THREADS
#define FLUID_THREADS 512
#define FLUID_BLOCKS 2
#endif

namespace seston::cuda {
namespace {

/// Two planes of populations then take the 64 KiB that every GPU offers a block.
template <class Update>
constexpr int block_threads = FLUID_THREADS * 4 / sizeof(typename Update::Real);
template <class Update>
constexpr int shared_bytes = 2 * sideways_count* block_threads<Update> *
                             sizeof(typename Update::Real);

/// A thread's node in a column's plane. The column's own nodes come first, so that their warps read
/// and write whole rows; the rim follows.
__device__ Int3 seat(int thread, int width, int height) {
  if (thread < width * height) return {thread % width, thread / width, 0};
  thread -= width * height;
  if (thread < 2 * width) return {thread % width, thread < width ? -1 : height, 0};
  thread -= 2 * width;
  return {thread % 2 == 0 ? -1 : width, thread / 2 - 1, 0};
}

template <class Update, bool Forced>
__global__ __launch_bounds__(block_threads<Update>, FLUID_BLOCKS) void update_kernel(
    const __grid_constant__ Columns columns, const __grid_constant__ Update update) {
  using Real = typename Update::Real;
  constexpr int slots = block_threads<Update>;
  extern __shared__ __align__(16) unsigned char shared[];

  const Lattice& lattice = update.lattice;
  const Region column =
      columns.column(Vec3<unsigned>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>());
  const int width = column.size.x;
  const int height = column.size.y;
  const int pitch = width + 2;
  if (int(threadIdx.x) >= pitch * (height + 2)) return;
  const bool owner = int(threadIdx.x) < width * height;
  const Int3 own = seat(threadIdx.x, width, height);
  const Int3 foot = lattice.fold({column.first.x + own.x, column.first.y + own.y, 0});
  const Index foot_place = lattice.place(foot);
  const std::uint64_t foot_number =
      std::uint64_t(lattice.global(1, foot.y)) * lattice.cells.x + lattice.global(0, foot.x);
  const std::uint64_t plane_nodes = std::uint64_t(lattice.cells.x) * lattice.cells.y;
  Real* const slot = reinterpret_cast<Real*>(shared) + (own.x + 1) + pitch * (own.y + 1);

  const int first = column.first.z;
  const int last = column.end().z;  // the rim above
  const Index top_place = foot_place + lattice.plane * lattice.fold(2, last);
  int global_z = lattice.global(2, first - 1);
  await_earlier_kernels();
  auto words = update.source.fetch(foot_place + lattice.plane * lattice.fold(2, first - 1));
  Layer<Real> below{};
  Arrived<Real> arrived{};

  const auto visit_plane = [&](int z, Real* const plane) {
    const auto here = words;
    words = update.source.fetch(z + 1 < last ? foot_place + lattice.plane * (z + 1) : top_place);
    const std::uint64_t number = foot_number + plane_nodes * Index(global_z);
    global_z = global_z + 1 < lattice.cells.z ? global_z + 1 : 0;
    const auto f = update.template emit<Forced>(here, Index(number), Index(number >> 32));
#pragma unroll
    for (int k = 0; k < sideways_count; ++k) plane[k * slots] = f[k];
    __syncthreads();
    if (!owner) return;

    const auto from = [&](int k, int cx, int cy) {
      return k < sideways_count ? plane[k * slots - cx - cy * pitch] : f[k];
    };
    if (z > first) {
      const Moments<Real> done = complete(arrived, from);
      update.target.store(foot_place + lattice.plane * (z - 1), done);
      if (!update.is_sound(done.conserved)) update.report(done.conserved, {foot.x, foot.y, z - 1});
    }
    arrived = add_level(below, from);
    below = rising(from);
  };

  // With two planes in shared memory, one barrier a plane is enough.
  for (int z = first - 1; z <= last; z += 2) {
    visit_plane(z, slot);
    if (z < last) visit_plane(z + 1, slot + sideways_count * slots);
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

}  // namespace

template <class Update>
std::vector<Columns> fluid_columns(const Region& region) {
  constexpr int threads = block_threads<Update>;
  int device = 0;
  int multiprocessors = 0;
  int resident = 0;
  allow_shared<update_kernel<Update, false>>(shared_bytes<Update>);
  allow_shared<update_kernel<Update, true>>(shared_bytes<Update>);
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, update_kernel<Update, false>,
                                                      threads, shared_bytes<Update>));

  // For each width, the depths that need the fewest planes of the busiest multiprocessor.
  constexpr int most_blocks = 65535;
  constexpr std::size_t depths_a_width = 4;
  std::vector<Columns> choices;
  for (const int widest : {32, 64, 40, 48, 24, 16, 8}) {
    const int width = std::min(widest, region.size.x);
    if (widest != 32 && (widest < 32 ? region.size.x > 256 : region.size.x <= 32)) continue;
    const int rows = divide_up(region.size.y, threads / (width + 2) - 2);
    const int height = divide_up(region.size.y, rows);
    const double columns = double(rows) * divide_up(region.size.x, width);

    std::vector<std::pair<double, int>> depths;
    for (int layers = 1, previous = 0; layers <= std::min(region.size.z, most_blocks); ++layers) {
      const int depth = divide_up(region.size.z, layers);
      if (std::exchange(previous, depth) == depth) continue;
      const double rounds = std::ceil(columns * layers / (multiprocessors * resident));
      depths.emplace_back((rounds + 0.25) * (depth + 3), depth);
    }
    std::ranges::sort(depths);
    depths.resize(std::min(depths.size(), depths_a_width));
    for (const auto& [cost, depth] : depths) choices.push_back({region, {width, height, depth}});
  }
  return choices;
}

template <class Update>
void update_fluid(Device& device, const Columns& columns, const Update& update) {
  const Vec3<unsigned> blocks = columns.counts().as<unsigned>();
  const int threads = divide_up((columns.size.x + 2) * (columns.size.y + 2), 32) * 32;
  const auto launch = update.is_forced() ? enqueue<update_kernel<Update, true>, Columns, Update>
                                         : enqueue<update_kernel<Update, false>, Columns, Update>;
  launch(device, {blocks.x, blocks.y, blocks.z}, threads, shared_bytes<Update>, columns, update);
}

#define SESTON_INSTANTIATE(...)                                            \
  template std::vector<Columns> fluid_columns<__VA_ARGS__>(const Region&); \
  template void update_fluid(Device&, const Columns&, const __VA_ARGS__&)
SESTON_EACH_FLUID_UPDATE(SESTON_INSTANTIATE);

}  // namespace seston::cuda
