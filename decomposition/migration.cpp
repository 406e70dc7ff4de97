#include "decomposition/migration.hpp"

#include <algorithm>

#include "kernels/particles/pack_buffers.hpp"

namespace seston {

Migration::Migration(const Neighbourhood& around)
    : block_(around.grid.bounds(around.ranks.rank())),
      map_(around.routes.map()),
      exchange_(around, Channel::migrants, "migrants in flight"),
      leaving_(around.device) {}

Index Migration::run(ParticleStore& store) {
  Device& device = store.device();
  const Index most_bonds = store.most_bonds();
  leaving_.sort(store.own_count(), map_.count(),
                MigrantKeys{store.arrays().position, block_, map_});
  const Exchange::Counts outgoing = counts_by_route(leaving_.bounds(), map_);
  const Exchange::Counts incoming = exchange_.announce(outgoing);
  const auto departing = static_cast<Index>(total(outgoing));
  const auto arriving = static_cast<Index>(total(incoming));

  exchange_.plan(outgoing, incoming, Migrant::bytes(most_bonds));
  for_each(device, departing,
           PackMigrants{store.arrays(), leaving_.view().items, exchange_.outbox(), most_bonds});
  exchange_.start();
  exchange_.finish();
  const auto [first_particle, first_bond_end] = store.admit(arriving, departing);
  for_each(device, arriving,
           UnpackMigrants{store.arrays(), first_particle, first_bond_end, exchange_.inbox(),
                          most_bonds});
  return arriving;
}

ParticleShare send_to_owners(ParticleShare share, const Ranks& ranks, const RankGrid& grid) {
  if (ranks.count() == 1) return share;
  std::ranges::sort(share.particles, {}, &ParticleState::id);
  const auto owner = [&](const ParticleState& particle) { return grid.owner(particle.position); };
  const auto owner_of_end = [&](const auto& end) {
    return owner(*std::ranges::lower_bound(share.particles, end.particle, {}, &ParticleState::id));
  };
  share.bond_ends = ranks.deliver(std::move(share.bond_ends), owner_of_end);
  share.angle_ends = ranks.deliver(std::move(share.angle_ends), owner_of_end);
  share.particles = ranks.deliver(std::move(share.particles), owner);
  return share;
}

}  // namespace seston
