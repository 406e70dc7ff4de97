#include "decomposition/routes.hpp"

namespace seston {
namespace {

Int3 way_of(const RouteMap& map, int number) {
  return Region{{-1, -1, -1}, {map.slots(), 3, 3}}.node(number);
}

}  // namespace

Routes::Routes(const RankGrid& grid, int rank, Device& device)
    : copies_to_self_(!grid.sends_to_self()), edges_(device), box_shifts_(device) {
  const int columns = grid.shape().x;
  if (grid.is_sheared()) {
    std::vector<std::int64_t> edges(columns);
    for (int column = 0; column < columns; ++column) edges[column] = grid.first_tick(0, column);
    edges_.upload(edges);
    map_ = {columns, edges_.data()};
  }

  std::vector<Int3> shifts;
  for (int number = 0; number < map_.count(); ++number) {
    const Route& out = outgoing_.emplace_back(route(grid, rank, number));
    shifts.push_back(out.box_shift);
    are_local_ = are_local_ && (out.to < 0 || is_local(out));

    const Int3 way = way_of(map_, number);
    const int row = grid.neighbour(rank, {0, -way.y, -way.z}) - grid.coordinates(rank).x;
    for (int column = 0; column < columns; ++column) {
      if (const Route in = route(grid, row + column, number); in.to == rank)
        incoming_.push_back(in);
    }
  }
  box_shifts_.upload(shifts);
}

Route Routes::route(const RankGrid& grid, int from, int number) const {
  Route found{.number = number, .from = from, .way = way_of(map_, number)};
  Int3& way = found.way;
  const int slot = way.x + 1;
  found.slides = grid.is_sheared() && grid.box_shift(from, {0, way.y, 0}).y != 0;
  if (found.slides) way.x = 0;
  if (way.x > 1 || !grid.is_route(way)) return found;

  found.to = grid.neighbour(from, way);
  found.box_shift = grid.box_shift(from, way);
  if (found.slides) {
    found.to += slot % map_.columns - grid.coordinates(from).x;
    found.box_shift.x = 1 - slot / map_.columns;
  }
  return found;
}

}  // namespace seston
