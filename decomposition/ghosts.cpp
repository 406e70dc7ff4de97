#include "decomposition/ghosts.hpp"

namespace seston {

Ghosts::Ghosts(const Domain& domain, const std::optional<LatticeMap>& lattice)
    : block_(domain.grid.bounds(domain.ranks.rank())),
      routes_(domain.routes),
      lattice_(lattice),
      exchange_(domain, Channel::ghosts, "ghosts in flight"),
      chosen_(domain.device) {}

void Ghosts::choose(ParticleStore& store, const FixedPosition& width, const ShearStep& shear) {
  Device& device = store.device();
  const RouteMap& map = routes_.map();
  chosen_.sort(store.own_count(), map.count() + 1,
               GhostKeys{.position = store.arrays().position,
                         .block = block_,
                         .width = width,
                         .map = map,
                         .slide = shear.start});
  const std::vector<Index> bounds = chosen_.bounds();
  sent_count_ = bounds[map.count()];
  ghosted_count_ = bounds.back() - sent_count_;

  const Exchange::Counts outgoing = counts_by_route(bounds, map);
  const Exchange::Counts incoming = exchange_.exchange_counts(outgoing);
  exchange_.plan(outgoing, incoming, sizeof(NewGhost));
  for_each(device, sent_count_,
           PackNewGhosts{store.arrays(), routes(), shear.start,
                         reinterpret_cast<NewGhost*>(exchange_.outbox())});
  exchange_.start();
  for_each(device, ghosted_count_, MarkGhosted{store.arrays().listing, ghosted()});
  exchange_.finish();
  store.set_ghost_count(static_cast<Index>(total(incoming)));
  for_each(device, store.ghost_count(),
           UnpackNewGhosts{store.arrays(), store.space(), store.own_count(),
                           reinterpret_cast<const NewGhost*>(exchange_.inbox())});
  exchange_.plan(outgoing, incoming,
                 GhostUpdates{store.arrays(), nullptr, lattice_.has_value()}.bytes());
}

void Ghosts::start_update(const ParticleStore& store, const ShearStep& shear) {
  const GhostUpdates updates{store.arrays(), exchange_.outbox(), lattice_.has_value()};
  for_each(store.device(), sent_count_,
           PackGhostUpdates{.updates = updates,
                            .routes = routes(),
                            .map = lattice_.value_or(LatticeMap()),
                            .site_slide = store.space().site({shear.end, 0, 0}, 0).at.x,
                            .cell_slide = shear.cells});
  exchange_.start();
}

void Ghosts::finish_update(ParticleStore& store) {
  exchange_.finish();
  const GhostUpdates updates{store.arrays(), exchange_.inbox(), lattice_.has_value()};
  for_each(store.device(), store.ghost_count(), UnpackGhostUpdates{updates, store.own_count()});
}

}  // namespace seston
