// The fluid's step on the CPU. A thread marches up a column, a row of nodes at a time, in loops
// that the compiler vectorises. It keeps three rows of populations and one plane of partial sums.
#include <algorithm>
#include <array>
#include <memory>

#include "kernels/cpu/threads.hpp"
#include "kernels/fluid/update.hpp"

namespace seston::cpu {
namespace {

constexpr int most_width = 128;
constexpr int most_height = 32;
constexpr int margin = 16;  // before each row, for the rim; it keeps the row aligned

template <class Real>
struct alignas(64) Workspace {
  using Row = std::array<Real, most_width + margin>;

  struct Emitted {
    std::array<Row, velocity_count> rows;
    std::array<Real, margin> end;

    /// The populations of one velocity, from x = -1 to x = width.
    Real* operator[](int velocity) {
      return rows[0].data() + velocity * sizeof(Row) / sizeof(Real) + margin;
    }
  };

  std::array<Emitted, 3> emitted;
  std::array<std::array<Row, sizeof(Layer<Real>) / sizeof(Real)>, most_height> below;
  std::array<std::array<Row, sizeof(Arrived<Real>) / sizeof(Real)>, most_height> arrived;
};

/// Collides `count` nodes of a row, from `first` on, which must not wrap around.
template <bool Forced, class Update, class Emitted>
void emit_run(const Update& update, const Int3& first, int count, Emitted& emitted, int offset) {
  const std::size_t place = update.lattice.place(update.lattice.fold(first));
  const std::uint64_t number = update.lattice.number(first);
  const auto low = static_cast<std::uint32_t>(number);
  const auto high = static_cast<std::uint32_t>(number >> 32);
  SESTON_INDEPENDENT
  for (int x = 0; x < count; ++x) {
    const std::uint32_t carry = low + x < low ? 1 : 0;
    const auto f =
        update.template emit<Forced>(update.source.fetch(place + x), low + x, high + carry);
    SESTON_UNROLL
    for (int k = 0; k < velocity_count; ++k) emitted[k][offset + x] = f[k];
  }
}

template <class Update, class Emitted>
SESTON_WIDE_CPU_VERSIONS void emit_row(const Update update, const Int3& first, int width,
                                       Emitted& emitted) {
  const bool wraps_to_itself = update.lattice.halo.x == 0 && width == update.lattice.cells.x;
  const std::array<std::array<int, 2>, 3> runs{{{0, width}, {-1, 1}, {width, 1}}};
  for (int run = 0; run < (wraps_to_itself ? 1 : 3); ++run) {
    const auto [offset, count] = runs[run];
    const Int3 start = first + Int3{offset, 0, 0};
    update.is_forced() ? emit_run<true>(update, start, count, emitted, offset)
                       : emit_run<false>(update, start, count, emitted, offset);
  }
  for (int k = 0; wraps_to_itself && k < sideways_count; ++k) {
    emitted[k][-1] = emitted[k][width - 1];
    emitted[k][width] = emitted[k][0];
  }
}

/// Takes in what row y and its neighbours sent, and stores the row below if `completes`.
template <class Update, class Real>
SESTON_WIDE_CPU_VERSIONS void gather_row(const Update update, const Int3& first, int width, int y,
                                         bool completes, Workspace<Real>& space) {
  const std::array<Real*, 3> rows{space.emitted[(y + 2) % 3][0], space.emitted[(y + 1) % 3][0],
                                  space.emitted[y % 3][0]};
  const auto from_at = [&rows](int x) {
    return [&rows, x](int k, int cx, int cy) {
      return rows[cy + 1][k * (most_width + margin) + x - cx];
    };
  };
  auto& b = space.below[y];
  auto& a = space.arrived[y];

  if (completes) {
    const std::size_t place = update.lattice.place(first) - update.lattice.plane;
    int unsound = 0;
    SESTON_INDEPENDENT
    for (int x = 0; x < width; ++x) {
      const Arrived<Real> arrived{a[0][x], a[1][x], a[2][x], a[3][x], a[4][x],
                                  a[5][x], a[6][x], a[7][x], a[8][x]};
      const Moments<Real> done = complete(arrived, from_at(x));
      update.target.store(place + x, done);
      unsound |= update.is_sound(done.conserved) ? 0 : 1;
    }
    for (int x = 0; unsound != 0 && x < width; ++x) {
      const Conserved<Real>& node = update.target.conserved[place + x];
      if (!update.is_sound(node)) update.report(node, first + Int3{x, 0, -1});
    }
  }

  SESTON_INDEPENDENT
  for (int x = 0; x < width; ++x) {
    const auto [m, jx, jy, xx, yy, xy, m_below, x_below, y_below] =
        add_level(Layer<Real>{b[0][x], b[1][x], b[2][x], b[3][x], b[4][x]}, from_at(x));
    const Layer<Real> up = rising(from_at(x));
    const std::array arrived{m, jx, jy, xx, yy, xy, m_below, x_below, y_below};
    const std::array below{up.m, up.x, up.y, up.xx, up.yy};
    SESTON_UNROLL
    for (std::size_t k = 0; k < arrived.size(); ++k) a[k][x] = arrived[k];
    SESTON_UNROLL
    for (std::size_t k = 0; k < below.size(); ++k) b[k][x] = below[k];
  }
}

template <class Update>
void update_column(const Region& column, const Update& update) {
  thread_local const auto space = std::make_unique<Workspace<typename Update::Real>>();
  const auto [width, height, depth] = column.size;
  for (int z = -1; z <= depth; ++z) {
    for (int y = -1; y <= height; ++y) {
      emit_row(update, column.first + Int3{0, y, z}, width, space->emitted[(y + 1) % 3]);
      if (y > 0) gather_row(update, column.first + Int3{0, y - 1, z}, width, y - 1, z > 0, *space);
    }
  }
}

int even_part(int size, int parts) { return (size + parts - 1) / parts; }

}  // namespace

Columns fluid_columns(const Region& region) {
  const int width = even_part(region.size.x, even_part(region.size.x, most_width));
  Columns columns{region,
                  {even_part(width, margin) * margin,
                   even_part(region.size.y, even_part(region.size.y, most_height)), region.size.z}};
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
  share_out(all.volume(), 1, [&](Index first, Index end) {
    for (Index n = first; n < end; ++n) update_column(columns.column(all.node(n)), update);
  });
}

#define SESTON_INSTANTIATE(...) template void update_fluid(const Columns&, const __VA_ARGS__&)
SESTON_EACH_FLUID_UPDATE(SESTON_INSTANTIATE);

}  // namespace seston::cpu
