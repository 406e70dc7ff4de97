// The ranks that a rank sends to and receives from. kernels/particles/routes.hpp numbers the
// routes.
#pragma once

#include <vector>

#include "decomposition/rank_grid.hpp"
#include "kernels/core/buffer.hpp"

namespace seston {

struct Route {
  int number = 0;
  int from = 0;
  int to = -1;          ///< Negative if nothing goes this way.
  Int3 way{};           ///< In blocks. Its x is 0 across a Lees-Edwards boundary.
  Int3 box_shift{};     ///< What must be added to a position, in box edges.
  bool slides = false;  ///< Whether it crosses a Lees-Edwards boundary.
};

/// Across a Lees-Edwards boundary, each block has routes to a whole row of blocks, so that the
/// routes do not change as the image slides.
class Routes {
 public:
  Routes(const RankGrid& grid, int rank, Device& device);

  /// Indexed by the route's number.
  const std::vector<Route>& outgoing() const { return outgoing_; }
  const std::vector<Route>& incoming() const { return incoming_; }

  /// Whether this rank's messages are all to itself, and are copied without MPI.
  bool are_local() const { return are_local_; }
  bool is_local(const Route& route) const { return copies_to_self_ && route.from == route.to; }

  // The routes as kernels take them.
  const RouteMap& map() const { return map_; }
  const Int3* box_shifts() const { return box_shifts_.data(); }

 private:
  Route route(const RankGrid& grid, int from, int number) const;

  RouteMap map_;
  bool copies_to_self_;
  bool are_local_ = true;
  std::vector<Route> outgoing_;
  std::vector<Route> incoming_;
  Buffer<std::int64_t> edges_;
  Buffer<Int3> box_shifts_;
};

}  // namespace seston
