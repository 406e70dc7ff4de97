// The fluid's step on a GPU. A block of threads marches up a column, one thread a node. Populations
// stream along x and y through shared memory, and along z through registers.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/cuda/enqueue.cuh"
#include "kernels/fluid/update.hpp"

namespace seston::cuda {
namespace {

/// As many as the registers allow. Large blocks collide fewer nodes twice.
template <class Update, Extras With>
constexpr int max_threads = sizeof(typename Update::Real) == 8 ? (Update::is_kinetic ? 256 : 512)
                            : Update::is_stabilized            ? 512
                            : Update::is_kinetic               ? 640
                            : With == Extras::walls            ? 768
                                                               : 1024;

/// A node's slot in shared memory holds two planes' populations, so one barrier a plane is enough.
/// Its odd size spreads neighbouring slots over the banks.
constexpr int slot_size = 2 * sideways_count + 1;

/// A thread's node in a column's plane. The column's own nodes come first, so that their warps read
/// and write whole rows; the rim follows.
__device__ Int3 seat(int thread, int width, int height) {
  if (thread < width * height) return {thread % width, thread / width, 0};
  thread -= width * height;
  if (thread < 2 * width) return {thread % width, thread < width ? -1 : height, 0};
  thread -= 2 * width;
  return {thread % 2 == 0 ? -1 : width, thread / 2 - 1, 0};
}

template <class Update, Extras With>
__global__ __launch_bounds__((max_threads<Update, With>),
                             1) void update_kernel(const __grid_constant__ Columns columns,
                                                   const __grid_constant__ Update update) {
  using Real = typename Update::Real;
  constexpr bool is_walled = With == Extras::walls;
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
  const Index foot_index = lattice.index(foot);
  const std::uint64_t foot_number = lattice.number_in_plane(foot);
  const std::uint64_t plane_nodes = std::uint64_t(lattice.cells.x) * lattice.cells.y;
  Real* const slot =
      reinterpret_cast<Real*>(shared) + slot_size * ((own.x + 1) + pitch * (own.y + 1));

  const int first = column.first.z;
  const int last = column.end().z;  // the rim above
  const Index top_place = foot_index + lattice.plane * lattice.fold(2, last);
  int global_z = lattice.global(2, first - 1);
  await_earlier_kernels();
  auto words = update.source.fetch(foot_index + lattice.plane * lattice.fold(2, first - 1),
                                   Update::is_kinetic);
  std::uint32_t walls_here = 0;
  std::uint32_t walls_above = 0;
  Populations<Real> risen{};  // from the plane below; only the rising ones are used
  Arrived::Sums<Real> arrived{};

  const auto visit_plane = [&](int z, Real* const plane, const Real* const plane_below) {
    const auto here = words;
    const Index next = z + 1 < last ? foot_index + lattice.plane * (z + 1) : top_place;
    words = update.source.fetch(next, Update::is_kinetic);
    const std::uint32_t walls_below = walls_here;
    walls_here = walls_above;
    if (is_walled && owner) walls_above = update.link_masks[next];

    const std::uint64_t number = foot_number + plane_nodes * Index(global_z);
    global_z = global_z + 1 < lattice.cells.z ? global_z + 1 : 0;
    const auto f =
        update.template emit<With != Extras::none>(here, Index(number), update.random(number));
#pragma unroll
    for (int k = 0; k < sideways_count; ++k) plane[k] = f[k];
    __syncthreads();
    if (!owner) return;

    const auto own_sent = [&](int k) { return k < sideways_count ? plane[k] : f[k]; };
    const auto sent_here = [&](int k) {
      const Int3 c = direction_of(k);
      return k < sideways_count ? plane[k - slot_size * (c.x + c.y * pitch)] : f[k];
    };
    if (z > first && walls_below != solid_mask) {
      const Moments<Real> done = complete(arrived, [&](int k) {
        if (is_bounced(walls_below, k)) return k == z_m ? risen[z_p] : plane_below[opposite(k)];
        return sent_here(k);
      });
      update.target.store(foot_index + lattice.plane * (z - 1), done, Update::is_kinetic);
      if (!update.is_within_limits(done.conserved))
        update.report(done.conserved, {foot.x, foot.y, z - 1});
    }
    arrived = arrive([&](int k) {
      if (is_bounced(walls_here, k)) return own_sent(opposite(k));
      return direction_of(k).z == 1 ? risen[k] : sent_here(k);
    });
#pragma unroll
    for (int k = 0; k < rising_count; ++k) risen[rising(k)] = sent_here(rising(k));
  };

  for (int z = first - 1; z <= last; z += 2) {
    visit_plane(z, slot, slot + sideways_count);
    if (z < last) visit_plane(z + 1, slot + sideways_count, slot);
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

int max_shared_bytes() {
  return cached_for_gpu([] { return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); });
}

/// The depths at which the busiest multiprocessor has the fewest planes to do, the best first.
std::vector<int> best_depths(int planes, double columns_per_round) {
  constexpr int max_layers = 65535;
  constexpr std::size_t kept = 3;
  std::vector<std::pair<double, int>> costs;
  for (int layers = 1, previous = 0; layers <= std::min(planes, max_layers); ++layers) {
    const int depth = divide_up(planes, layers);
    if (std::exchange(previous, depth) != depth)
      costs.emplace_back((std::ceil(layers / columns_per_round) + 0.25) * (depth + 3), depth);
  }
  std::ranges::sort(costs);
  std::vector<int> depths;
  for (std::size_t k = 0; k < std::min(costs.size(), kept); ++k) depths.push_back(costs[k].second);
  return depths;
}

}  // namespace

template <class Update>
std::vector<Columns> fluid_columns(const Region& region, bool has_walls) {
  const int fit = max_shared_bytes() / int(slot_size * sizeof(typename Update::Real)) / 32 * 32;
  const int most = std::min(
      fit, has_walls ? max_threads<Update, Extras::walls> : max_threads<Update, Extras::force>);
  const int multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);

  // A large region runs at the card's power limit, where small blocks lose what a short trial
  // hides.
  const int max_resident = region.volume() > 8'000'000 ? 1 : region.volume() > 500'000 ? 2 : 4;
  std::vector<Columns> choices;
  for (int resident = 1; resident <= max_resident; resident *= 2) {
    for (const int widest : {64, 32, 40, 48, 56, 24, 16}) {
      const int width = std::min(widest, region.size.x);
      const int tallest = most / resident / (width + 2) - 2;
      if (tallest < 1 || (widest > 32 && region.size.x <= 32)) continue;
      const int rows = divide_up(region.size.y, tallest);
      const double columns = double(rows) * divide_up(region.size.x, width);
      for (const int depth : best_depths(region.size.z, multiprocessors * resident / columns))
        choices.push_back({region, {width, divide_up(region.size.y, rows), depth}, has_walls});
    }
  }
  return choices;
}

template <class Update>
void update_fluid(Device& device, const Columns& columns, const Update& update) {
  const Vec3<unsigned> blocks = columns.counts().as<unsigned>();
  const int slots = (columns.size.x + 2) * (columns.size.y + 2);
  update.with_extras(columns.has_walls, [&]<Extras With>(std::integral_constant<Extras, With>) {
    allow_shared<update_kernel<Update, With>>(max_shared_bytes());
    enqueue<update_kernel<Update, With>>(
        device, {blocks.x, blocks.y, blocks.z}, divide_up(slots, 32) * 32,
        slots * slot_size * sizeof(typename Update::Real), columns, update);
  });
}

#define SESTON_INSTANTIATE(...)                                                  \
  template std::vector<Columns> fluid_columns<__VA_ARGS__>(const Region&, bool); \
  template void update_fluid(Device&, const Columns&, const __VA_ARGS__&)
SESTON_EACH_FLUID_UPDATE(SESTON_INSTANTIATE);

}  // namespace seston::cuda
