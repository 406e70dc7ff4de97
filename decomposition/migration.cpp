#include "decomposition/migration.hpp"

#include <algorithm>

#include "kernels/particles/pack_buffers.hpp"

namespace seston {

Migration::Migration(const Domain& domain)
    : block_(domain.grid.bounds(domain.ranks.rank())),
      map_(domain.routes.map()),
      exchange_(domain, Channel::migrants, "migrants in flight"),
      leaving_(domain.device) {}

Index Migration::run(ParticleStore& store) {
  Device& device = store.device();
  const Index max_words = store.max_words();
  leaving_.sort(store.own_count(), map_.count(),
                MigrantKeys{store.arrays().position, block_, map_});
  const Exchange::Counts outgoing = counts_by_route(leaving_.bounds(), map_);
  const Exchange::Counts incoming = exchange_.exchange_counts(outgoing);
  const auto departing = static_cast<Index>(total(outgoing));
  const auto arriving = static_cast<Index>(total(incoming));

  exchange_.plan(outgoing, incoming, Migrant::bytes(max_words));
  for_each(device, departing,
           PackMigrants{store.arrays(), leaving_.view().items, exchange_.outbox(), max_words});
  exchange_.start();
  exchange_.finish();
  const auto [first_particle, first_bond_word] = store.add_migrants(arriving, departing);
  for_each(device, arriving,
           UnpackMigrants{.particles = store.arrays(),
                          .first_particle = first_particle,
                          .first_bond_word = first_bond_word,
                          .buffer = exchange_.inbox(),
                          .max_words = max_words});
  return arriving;
}

LocalSnapshot send_to_owners(LocalSnapshot share, const Communicator& ranks, const RankGrid& grid) {
  if (ranks.size() == 1) return share;
  std::ranges::sort(share.particles, {}, &ParticleState::id);
  const auto owner = [&](const ParticleState& particle) { return grid.owner(particle.position); };
  const auto owner_of_member = [&](const GroupMember& member) {
    return owner(
        *std::ranges::lower_bound(share.particles, member.particle, {}, &ParticleState::id));
  };
  for (auto& members : share.groups) members = ranks.deliver(std::move(members), owner_of_member);
  share.particles = ranks.deliver(std::move(share.particles), owner);
  return share;
}

}  // namespace seston
