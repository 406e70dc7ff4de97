#include "src/geometry/near_cells.hpp"

#include <array>
#include <bit>

namespace seston {
namespace {

constexpr int tile_edge = 16;

/// Halves a tile again and again, and keeps for each part the copies that are still near it.
class Descent {
 public:
  Descent(const Solids& solids, const NearSearch& search) : solids_(solids), search_(search) {}

  void search_tile(const Region& tile) {
    lists_[0] = solids_.copies_in(around(middle_of(tile), spread_of(tile) + search_.half));
    descend(tile, 0);
  }

 private:
  Double3 middle_of(const Region& cells) const {
    return (cells.first.as<double>() + cells.size.as<double>() / 2) * search_.spacing;
  }
  Double3 spread_of(const Region& cells) const {
    return (cells.size.as<double>() - all_axes(1)) * search_.spacing / 2;
  }

  void narrow(const PieceList& list, const Region& cells, std::vector<PieceCopy>& kept) const {
    const Double3 center = middle_of(cells);
    const Double3 half = spread_of(cells) + search_.half;
    const double radius = norm(spread_of(cells)) + search_.radius;
    kept.clear();
    for (Index n = 0; n < list.count;) {
      const std::size_t before = kept.size();
      for (const Index end = list.end_of_wall(n); n < end; ++n) {
        if (const auto* image = std::get_if<const VoxelImage*>(&list.piece(n).shape)) {
          const auto any = [](const Block& /*voxel*/) { return true; };
          if ((*image)->find_solid(center - half, center + half, any))
            kept.push_back(list.copies[n]);
          continue;
        }
        const double distance = list.gap_from(n, center, radius).distance;
        if (distance < -radius) {  // Deep in one piece, none of its wall's surfaces matters.
          kept.resize(before);
          n = end;
          break;
        }
        if (distance <= radius) kept.push_back(list.copies[n]);
      }
    }
  }

  void descend(const Region& cells, int depth) {
    const bool is_single = cells.volume() == 1;
    if (is_single && !search_.is_wanted(cells.first)) return;
    std::vector<PieceCopy>& near = lists_[depth + 1];
    narrow(solids_.list(lists_[depth]), cells, near);
    if (near.empty()) return;
    if (is_single) return search_.visit(cells.first, solids_.list(near));

    const Int3 lower = (cells.size + Int3{1, 1, 1}) / 2;
    for_each_node({{}, {2, 2, 2}}, [&](const Int3& side) {
      const Region part{cells.first + side * lower, lower + side * (cells.size - lower * 2)};
      if (part.volume() > 0) descend(part, depth + 1);
    });
  }

  const Solids& solids_;
  const NearSearch& search_;
  std::array<std::vector<PieceCopy>, std::bit_width(unsigned{tile_edge}) + 1> lists_;
};

}  // namespace

void for_each_near_cell(const Solids& solids, const Region& cells, const NearSearch& search) {
  Descent descent(solids, search);
  for (Region tile : bars_of(cells)) {
    for (; tile.first.x < cells.end().x; tile.first.x += tile_edge) {
      tile.size.x = std::min(tile_edge, cells.end().x - tile.first.x);
      descent.search_tile(tile);
    }
  }
}

std::vector<Region> bars_of(const Region& cells) {
  std::vector<Region> bars;
  const Int3 end = cells.end();
  for (int z = cells.first.z; z < end.z; z += tile_edge) {
    for (int y = cells.first.y; y < end.y; y += tile_edge) {
      bars.push_back(
          {{cells.first.x, y, z},
           {cells.size.x, std::min(tile_edge, end.y - y), std::min(tile_edge, end.z - z)}});
    }
  }
  return bars;
}

}  // namespace seston
