// The fluid's step on the CPU. A thread marches up a column, a row of nodes at a time, in loops
// that the compiler vectorises. It keeps three rows of populations and one plane of partial sums.
#include <algorithm>
#include <array>
#include <memory>

#include "kernels/core/threads.hpp"
#include "kernels/cpu/random_row.hpp"
#include "kernels/fluid/update.hpp"

namespace seston::cpu {
namespace {

constexpr int max_width = longest_row;
constexpr int max_height = 32;
constexpr int margin = 16;  // before each row, for the rim; it keeps the row aligned

constexpr int row_length = max_width + margin;

template <class Real>
struct alignas(64) Workspace {
  template <std::size_t Count>
  using Rows = std::array<std::array<Real, row_length>, Count>;

  /// Three rows of outgoing populations. Velocity k at x, from -1 to the width, is at
  /// emitted(y)[k * row_length + x].
  Real* emitted(int y) { return outgoing[(y + 1) % 3].data() + margin; }
  std::array<std::array<Real, velocity_count * row_length + margin>, 3> outgoing;

  /// What each row of the column carries from one plane to the next.
  struct Carried {
    Rows<rising_count> risen;
    Rows<Arrived::count> arrived;
    Rows<rising_count> own_rising;  ///< For bouncing back.
  };
  std::array<Carried, max_height> carried;
  Rows<4> conserved;
};

/// Collides `count` nodes of a row, from `first` on, which must not wrap around.
template <bool Forced, class Update, class Real>
SESTON_WIDE_CPU_VERSIONS void emit_run(const Update update, const Int3& first, int count,
                                       Real* emitted) {
  const std::size_t index = update.lattice.index(update.lattice.fold(first));
  const std::uint64_t number = update.lattice.number(first);
  RandomRow random;
  if constexpr (Update::is_thermal) draw_row(update.random, number, count, random);
  SESTON_INDEPENDENT
  for (int x = 0; x < count; ++x) {
    const auto f = update.template emit<Forced>(update.source.fetch(index + x, Update::is_kinetic),
                                                Index(number) + x,
                                                Update::is_thermal ? random[x] : RandomBits{});
    SESTON_UNROLL
    for (int k = 0; k < velocity_count; ++k) emitted[k * row_length + x] = f[k];
  }
}

template <bool Forced, class Update, class Real>
void emit_row(const Update& update, const Int3& first, int width, Real* emitted) {
  // In a row that has slid, the nodes' numbers wrap around.
  const int cells = update.lattice.cells.x;
  const int run = update.lattice.slide == 0
                      ? width
                      : std::min(width, cells - int(update.lattice.number_in_plane(first) % cells));
  emit_run<Forced>(update, first, run, emitted);
  if (run < width) emit_run<Forced>(update, first + Int3{run, 0, 0}, width - run, emitted + run);
  if (update.lattice.halo.x > 0 || width < update.lattice.cells.x) {
    for (const int x : {-1, width}) emit_run<Forced>(update, first + Int3{x, 0, 0}, 1, emitted + x);
    return;
  }
  for (Real* row = emitted; row < emitted + sideways_count * row_length; row += row_length) {
    row[-1] = row[width - 1];
    row[width] = row[0];
  }
}

/// Chooses without a branch.
template <class Real>
SESTON_HD Real choose(bool condition, Real yes, Real no) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  const Bits mask = -Bits{condition};
  return bit_cast<Real>((bit_cast<Bits>(yes) & mask) | (bit_cast<Bits>(no) & ~mask));
}

constexpr int rising_index(int velocity) {
  return velocity == z_p     ? 0
         : velocity == zx_pp ? 1
         : velocity == zx_pm ? 2
         : velocity == yz_pp ? 3
                             : 4;
}

/// Takes in what row y and its neighbours sent. It completes the row below, if that is the
/// column's, and begins its own.
template <bool Walled, class Update, class Real>
SESTON_WIDE_CPU_VERSIONS void gather_row(const Update update, const Int3& first, int width, int y,
                                         bool completes, Workspace<Real>& space) {
  constexpr int moment_count = Update::is_kinetic ? Arrived::count : Arrived::kinetic;
  const Lattice& lattice = update.lattice;
  const std::array<const Real*, 3> rows{space.emitted(y + 1), space.emitted(y),
                                        space.emitted(y - 1)};
  const auto sent_to = [&rows](int x, int k) {
    const Int3 c = direction_of(k);
    return rows[c.y + 1][k * row_length + x - c.x];
  };
  auto& carried = space.carried[y];

  if (completes) {
    const std::size_t index = lattice.index(first) - lattice.plane;
    auto& conserved = space.conserved;
    int unsound = 0;
    SESTON_INDEPENDENT
    for (int x = 0; x < width; ++x) {
      const std::uint32_t walls = Walled ? update.link_masks[index + x] : 0;
      Arrived::Sums<Real> sums{};
      SESTON_UNROLL
      for (int k = 0; k < moment_count; ++k)
        sums[k] = choose<Real>(walls == solid_mask, 0, carried.arrived[k][x]);
      const Moments<Real> done = complete(sums, [&](int k) {
        const Real bounced = carried.own_rising[rising_index(opposite(k))][x];
        const Real streamed = sent_to(x, k);
        return choose(is_bounced(walls, k), bounced,
                      choose<Real>(walls == solid_mask, 0, streamed));
      });
      update.target.store_relaxing(index + x, done, Update::is_kinetic);
      conserved[3][x] = done.conserved.excess;
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a) conserved[a][x] = done.conserved.momentum[a];
      unsound |= update.is_within_limits(done.conserved) ? 0 : 1;
    }
    // In a loop of their own, the compiler interleaves these as whole vectors.
    SESTON_INDEPENDENT
    for (int x = 0; x < width; ++x)
      update.target.conserved[index + x] = {conserved[3][x],
                                            {conserved[0][x], conserved[1][x], conserved[2][x]}};
    for (int x = 0; unsound != 0 && x < width; ++x) {
      const Conserved<Real>& node = update.target.conserved[index + x];
      if (!update.is_within_limits(node)) update.report(node, first + Int3{x, 0, -1});
    }
  }

  const std::size_t index = lattice.index(lattice.fold(first));
  SESTON_INDEPENDENT
  for (int x = 0; x < width; ++x) {
    const std::uint32_t walls = Walled ? update.link_masks[index + x] : 0;
    const auto own_sent = [&](int k) { return rows[1][k * row_length + x]; };
    const Arrived::Sums<Real> sums = arrive([&](int k) {
      const Real bounced = own_sent(k == at_rest ? k : opposite(k));
      const Real streamed =
          direction_of(k).z == 1 ? carried.risen[rising_index(k)][x] : sent_to(x, k);
      return choose(is_bounced(walls, k), bounced, streamed);
    });
    SESTON_UNROLL
    for (int k = 0; k < moment_count; ++k) carried.arrived[k][x] = sums[k];
    SESTON_UNROLL
    for (int k = 0; k < rising_count; ++k) {
      carried.risen[k][x] = sent_to(x, rising(k));
      if constexpr (Walled) carried.own_rising[k][x] = own_sent(rising(k));
    }
  }
}

template <class T>
SESTON_HD void prefetch(const T* array, std::size_t index, int count) {
  constexpr std::size_t line = 64;
  for (std::size_t k = 0; array != nullptr && k < count * sizeof(T); k += line)
    __builtin_prefetch(reinterpret_cast<const char*>(array + index) + k);
}

/// Asks for a row's memory, so that it arrives while other rows are being worked on.
template <class Format>
SESTON_HD void prefetch_row(const NodeArrays<Format>& nodes, std::size_t index, int width) {
  prefetch(nodes.conserved, index, width);
  prefetch(nodes.leading, index, width);
  prefetch(nodes.trailing, index, width);
  prefetch(nodes.kinetic, index, width);
  prefetch(nodes.last_kinetic, index, width);
}

template <Extras With, class Update>
void update_column(const Region& column, const Update& update) {
  thread_local const auto space = std::make_unique<Workspace<typename Update::Real>>();
  const auto [width, height, depth] = column.size;
  for (int z = -1; z <= depth; ++z) {
    for (int y = -1; y <= height; ++y) {
      if (z > 0 && y > 0)
        prefetch_row(update.target, update.lattice.index(column.first + Int3{0, y - 1, z - 1}),
                     width);
      emit_row<With != Extras::none>(update, column.first + Int3{0, y, z}, width,
                                     space->emitted(y));
      if (y < height)
        prefetch_row(update.source,
                     update.lattice.index(update.lattice.fold(column.first + Int3{0, y + 1, z})),
                     width);
      if (y > 0)
        gather_row<With == Extras::walls>(update, column.first + Int3{0, y - 1, z}, width, y - 1,
                                          z > 0, *space);
    }
  }
}

int even_part(int size, int parts) { return (size + parts - 1) / parts; }

}  // namespace

Columns fluid_columns(const Region& region, bool has_walls) {
  const int width = even_part(region.size.x, even_part(region.size.x, max_width));
  Columns columns{region,
                  {even_part(width, margin) * margin,
                   even_part(region.size.y, even_part(region.size.y, max_height)), region.size.z},
                  has_walls};
  // Cut along z as well until the threads have equal shares, or many each.
  const std::int64_t flat = product(columns.counts());
  int layers = 1;
  while (flat * layers % thread_count() != 0 && flat * layers < 8L * thread_count()) ++layers;
  columns.size.z = std::max(even_part(region.size.z, layers), std::min(region.size.z, 4));
  return columns;
}

template <class Update>
void update_fluid(const Columns& columns, const Update& update) {
  const Region all{{}, columns.counts()};
  update.with_extras(columns.has_walls, [&]<Extras With>(std::integral_constant<Extras, With>) {
    parallel_for(all.volume(), 1, [&](Index first, Index end) {
      for (Index n = first; n < end; ++n) update_column<With>(columns.column(all.node(n)), update);
    });
  });
}

#define SESTON_INSTANTIATE(...) template void update_fluid(const Columns&, const __VA_ARGS__&)
SESTON_EACH_FLUID_UPDATE(SESTON_INSTANTIATE);

}  // namespace seston::cpu
