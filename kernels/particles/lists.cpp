#include "kernels/particles/lists.hpp"

#include <limits>
#include <stdexcept>

#include "kernels/core/timeline.hpp"

namespace seston {

void ParticleLists::sort(ParticleStore& store, const CellGrid& grid) {
  const Phase phase(device_, "sorting");
  counters_.fill_bytes(0, 1);
  store.sort(grid, &counters_.data()->bond_words);
}

IdTable ParticleLists::find_partners(const ParticleStore& store) {
  if (!store.has_bonds()) return {};
  const Phase phase(device_, "bond lists");
  const Index size = 2 * (store.own_count() + store.ghost_count()) + 1;
  ids_.reserve(size);
  ids_.fill_bytes(0xFF, size);
  const IdTable table{ids_.data(), size, store.arrays().identity,
                      is_sheared_ ? store.arrays().position : Striped<FixedPosition>{}};
  for_each(device_, store.own_count(), EnterIds{table, 0});
  for_each(device_, store.ghost_count(), EnterIds{table, store.own_count()});
  for_each(device_, store.own_count(), FindPartners{store.arrays(), table, counters_.data()});
  return table;
}

ListCounters ParticleLists::search(ParticleStore& store, const CellGrid& grid,
                                   const ForceField& field, float skin) {
  const IdTable table = find_partners(store);
  const Phase phase(device_, "neighbour lists");
  const bool has_pairs = field.range_squared > 0;
  if (has_pairs && grid.wraps != Vec3<bool>{true, true, true}) {
    ghost_cells_.sort(store.ghost_count(), grid.size(),
                      GhostCellKeys{store.arrays().position, grid, store.own_count()}, 1);
  }

  constexpr Index groups_per_lease = 128;
  while (true) {
    const auto find = [&](auto has_bodies) {
      for_each(device_, has_pairs ? store.own_count() : 0,
               FindNeighbours<has_bodies()>{
                   .particles = store.arrays(),
                   .space = store.space(),
                   .field = field,
                   .skin = skin,
                   .grid = grid,
                   .own_cells = store.cells(),
                   .ghost_cells = ghost_cells_.view(),
                   .first_ghost = store.own_count(),
                   .table = table,
                   .groups = groups_.data(),
                   .group_capacity = groups_.capacity(),
                   .pool = Pool(&counters_.data()->neighbour_groups, groups_per_lease)});
    };
    store.arrays().column<BodyColumn>() != nullptr ? find(std::true_type{})
                                                   : find(std::false_type{});
    ListCounters counted = counters_.download_one();
    store.set_bond_word_count(counted.bond_words);
    const std::uint64_t wanted = counted.neighbour_groups;
    if (wanted <= groups_.capacity()) return counted;
    if (wanted > std::numeric_limits<Index>::max())
      throw std::length_error("a rank has more than 2^34 neighbours to list; use more ranks");
    groups_.reserve(wanted);
    counted.neighbour_groups = 0;
    counters_.upload({&counted, 1});
  }
}

}  // namespace seston
