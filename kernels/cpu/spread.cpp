// Spreading on the CPU: one thread a tile, so its sums need no atomics.
#include "kernels/coupling/spread.hpp"

#include <array>

namespace seston::cpu {
namespace {

template <class Spreading>
SESTON_CPU_VERSIONS void spread_tile(const Spreading spreading, const Int3& tile, int part) {
  const Span work = spreading.work_of(tile);
  if (work.count == 0) return;
  const Region nodes = spreading.tiles.nodes_of(tile, part, Spreading::depth);

  std::array<std::int32_t, Spreading::sum_count> sums{};
  std::array<bool, Spreading::volume / Tiles::side> row_touched{};
  for (Index k = work.first; k < work.first + work.count; ++k) {
    spreading.deposit(spreading.listed(k), nodes, [&](Index place, std::int32_t amount) {
      sums[place] = static_cast<std::int32_t>(Index(sums[place]) + Index(amount));
      if (place < Spreading::volume) row_touched[place / Tiles::side] = true;
    });
  }

  for (Index row = 0; row < row_touched.size(); ++row) {
    const Int3 start{0, int(row % Tiles::side), int(row / Tiles::side)};
    if (!row_touched[row] || start.y >= nodes.size.y || start.z >= nodes.size.z) continue;
    auto* const line = spreading.nodes + spreading.tiles.lattice.index(nodes.first + start);
    SESTON_INDEPENDENT
    for (int x = 0; x < nodes.size.x; ++x)
      Spreading::receive(line[x], Spreading::total(sums.data(), row * Tiles::side + x));
  }
}

}  // namespace

template <class Spreading>
void spread(const Spreading& spreading) {
  const Region all{{}, spreading.tiles.counts};
  parallel_for(all.volume(), 1, [&](Index first, Index end) {
    for (Index n = first; n < end; ++n)
      for (int part = 0; part < Spreading::parts; ++part) spread_tile(spreading, all.node(n), part);
  });
}

#define SESTON_INSTANTIATE(...) template void spread(const __VA_ARGS__&)
SESTON_EACH_SPREAD(SESTON_INSTANTIATE);

}  // namespace seston::cpu
