#include "decomposition/ghosts.hpp"

namespace seston {

Ghosts::Ghosts(const Neighbourhood& around, const std::optional<Int3>& box_in_cells)
    : block_(around.grid.bounds(around.ranks.rank())),
      box_in_cells_(box_in_cells),
      exchange_(around, Channel::ghosts, "ghosts in flight"),
      chosen_(around.device) {
  for (int n = 0; n < direction_count; ++n)
    routes_.box_shifts[n] =
        around.grid.box_shift(around.ranks.rank(), direction(n)).as<std::int8_t>();
}

void Ghosts::choose(ParticleStore& store, const Ticks& width) {
  Device& device = store.device();
  const Bounds core{block_.low + width, block_.high - width};
  chosen_.sort(store.own_count(), GhostKeys::ghosted + 1, GhostKeys{store.arrays().position, core});
  const std::vector<Index> bounds = chosen_.bounds();
  routes_.particles = chosen_.view().items;
  std::copy_n(bounds.begin() + 1, direction_count, routes_.ends.begin());
  sent_count_ = bounds[GhostKeys::ghosted];
  ghosted_count_ = bounds.back() - sent_count_;

  const Exchange::Counts outgoing = counts_by_direction(bounds);
  const Exchange::Counts incoming = exchange_.announce(outgoing);
  exchange_.plan(outgoing, incoming, sizeof(NewGhost));
  for_each(device, sent_count_,
           PackNewGhosts{store.arrays(), routes_, reinterpret_cast<NewGhost*>(exchange_.outbox())});
  exchange_.start();
  for_each(device, ghosted_count_, MarkGhosted{store.arrays().listing, ghosted()});
  exchange_.finish();
  store.set_ghost_count(static_cast<Index>(total(incoming)));
  for_each(device, store.ghost_count(),
           UnpackNewGhosts{store.arrays(), store.space(), store.own_count(),
                           reinterpret_cast<const NewGhost*>(exchange_.inbox())});
  exchange_.plan(outgoing, incoming,
                 GhostUpdates{store.arrays(), nullptr, box_in_cells_.has_value()}.bytes());
}

void Ghosts::start_update(const ParticleStore& store) {
  const GhostUpdates updates{store.arrays(), exchange_.outbox(), box_in_cells_.has_value()};
  for_each(store.device(), sent_count_,
           PackGhostUpdates{updates, routes_, box_in_cells_.value_or(Int3{})});
  exchange_.start();
}

void Ghosts::finish_update(ParticleStore& store) {
  exchange_.finish();
  const GhostUpdates updates{store.arrays(), exchange_.inbox(), box_in_cells_.has_value()};
  for_each(store.device(), store.ghost_count(), UnpackGhostUpdates{updates, store.own_count()});
}

}  // namespace seston
