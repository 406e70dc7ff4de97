#include "decomposition/rank_grid.hpp"

#include <algorithm>
#include <limits>

#include "decomposition/even_split.hpp"

namespace seston {
namespace {
using Wide = __int128_t;
}

RankGrid::RankGrid(const Int3& cells, const Int3& shape, const std::array<bool, 3>& self_exchange,
                   const Vec3<bool>& periodic, bool is_sheared)
    : cells_(cells),
      shape_(shape),
      periodic_(periodic),
      is_sheared_(is_sheared),
      sends_to_self_(self_exchange != std::array<bool, 3>{}) {
  for (int a = 0; a < 3; ++a)
    exchanged_[a] = shape[a] > 1 || self_exchange[a] || (is_sheared && a == 1);
}

bool RankGrid::is_route(const Int3& way) const {
  for (int a = 0; a < 3; ++a)
    if (way[a] != 0 && !exchanged_[a]) return false;
  return way != Int3{};
}

int RankGrid::first_cell(int axis, int coordinate) const {
  return even_split(cells_[axis], shape_[axis], coordinate).first;
}

std::int64_t RankGrid::first_tick(int axis, int coordinate) const {
  return static_cast<std::int64_t>(Wide{first_cell(axis, coordinate)} * box_ticks / cells_[axis]);
}

Region RankGrid::block(int rank) const {
  const Int3 at = coordinates(rank);
  Region block;
  for (int a = 0; a < 3; ++a) {
    block.first[a] = first_cell(a, at[a]);
    block.size[a] = first_cell(a, at[a] + 1) - block.first[a];
  }
  return block;
}

Int3 RankGrid::smallest_block() const { return block(static_cast<int>(product(shape_)) - 1).size; }

Bounds RankGrid::bounds(int rank) const {
  constexpr std::int64_t far = 4 * box_ticks;
  const Int3 at = coordinates(rank);
  Bounds bounds{};
  for (int a = 0; a < 3; ++a) {
    bounds.low[a] = exchanged_[a] && (periodic_[a] || at[a] > 0) ? first_tick(a, at[a]) : -far;
    bounds.high[a] =
        exchanged_[a] && (periodic_[a] || at[a] + 1 < shape_[a]) ? first_tick(a, at[a] + 1) : far;
  }
  return bounds;
}

int RankGrid::owner(const FixedPosition& position) const {
  Int3 at{};
  for (int a = 0; a < 3; ++a) {
    if (shape_[a] == 1) continue;
    at[a] = static_cast<int>(Wide{position[a]} * shape_[a] >> box_bits);
    while (position[a] < first_tick(a, at[a])) --at[a];
    while (position[a] >= first_tick(a, at[a] + 1)) ++at[a];
  }
  return rank_at(at);
}

int RankGrid::neighbour(int rank, const Int3& way) const {
  return rank_at(coordinates(rank) + way + box_shift(rank, way) * shape_);
}

Int3 RankGrid::box_shift(int rank, const Int3& way) const {
  const Int3 at = coordinates(rank) + way;
  Int3 shift{};
  for (int a = 0; a < 3; ++a) shift[a] = at[a] < 0 ? 1 : at[a] >= shape_[a] ? -1 : 0;
  return shift;
}

std::optional<Int3> best_shape(int rank_count, const Double3& box, const Int3& most,
                               bool is_sheared) {
  // Rows run along x and planes along z, so a cut across x costs more than its area says.
  constexpr Double3 face_cost{1.25, 1.01, 1};
  std::optional<Int3> best;
  double least = std::numeric_limits<double>::infinity();
  for (int x = 1; x <= std::min(rank_count, most.x); ++x) {
    for (int y = 1; rank_count % x == 0 && y <= std::min(rank_count / x, most.y); ++y) {
      const Int3 shape{x, y, rank_count / x / y};
      if (product(shape) != rank_count || shape.z > most.z) continue;
      double cost = 0;
      for (int a = 0; a < 3; ++a) cost += shape[a] > 1 ? face_cost[a] * shape[a] / box[a] : 0;
      // A Lees-Edwards boundary goes to every block of a row.
      if (is_sheared) cost += face_cost.y * (shape.x - 1) * shape.y / box.y;
      if (cost >= least) continue;
      least = cost;
      best = shape;
    }
  }
  return best;
}

}  // namespace seston
