// Builds a particle's lists: the indices of its bonded partners, and its neighbours.
#pragma once

#include <array>

#include "kernels/core/buckets.hpp"
#include "kernels/core/device_flags.hpp"
#include "kernels/core/pool.hpp"
#include "kernels/particles/cells.hpp"
#include "kernels/particles/force_field.hpp"
#include "kernels/particles/id_table.hpp"

namespace seston {

/// Neighbours come in fours, which one load fetches. The particle's own index pads the last group.
struct alignas(16) NeighbourGroup {
  static constexpr Index size = 4;
  std::array<Index, size> indices;
};

/// What a rebuild tells the host.
struct ListCounters {
  std::uint64_t bond_words = 0;
  std::uint64_t neighbour_groups = 0;  ///< The number needed, which may exceed the capacity.
  Index partner_missing = 0;
  ParticleId missing_id = 0;  ///< The id of one missing partner.
};

struct FindPartners {
  ParticleArrays particles;
  IdTable table;
  ListCounters* counters;

  SESTON_HD void operator()(Index i) const {
    const Span bonds = particles.bonds[i];
    Index index = i;
    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_ids[k];
      index = table.find(partner.other, partner.follows_previous() ? index : i);
      if (index == IdTable::nowhere) {
        if (compare_and_swap(&counters->partner_missing, 0, 1) == 0)
          counters->missing_id = partner.other;
        index = i;
      }
      particles.partner_indices[k] = {index, partner.code};
    }
  }
};

/// Compact positions wrap around, so a very long bond could look short. New bonds are therefore
/// measured once with full positions.
struct CheckBondLengths {
  ParticleArrays particles;
  Space space;
  const BondParams* params;
  DeviceFlags flags;

  SESTON_HD void operator()(Index i) const {
    const Span bonds = particles.bonds[i];
    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_indices[k];
      if (!partner.is_bond()) break;
      if (particles.share_a_body(i, partner.other)) continue;
      const FixedPosition d =
          nearest_image(particles.position[i] - particles.position[partner.other]);
      const Double3& ticks = space.ticks_per_length;
      const auto r2 = float(squared(Double3{d.x / ticks.x, d.y / ticks.y, d.z / ticks.z}));
      if (r2 >= params[partner.code].longest_squared) {
        flags.raise(FaultKind::broken_bond, r2, particles.identity[i].id,
                    particles.partner_ids[k].other);
      }
    }
  }
};

template <bool HasBodies>
struct FindNeighbours {
  ParticleArrays particles;
  Space space;
  ForceField field;
  float skin;
  CellGrid grid;
  const Index* own_cells;  ///< Where each cell begins among the own particles.
  BucketsView ghost_cells;
  Index first_ghost;
  IdTable table;  ///< Empty without bonds.
  NeighbourGroup* groups;
  std::uint64_t group_capacity;
  Pool pool;  ///< Allocates from `groups`.

  SESTON_HD void operator()(Index i) const {
    ListEntry listing = particles.listing[i];
    const Span bonds = table.size > 0 ? particles.bonds[i] : Span{};
    const CompactPosition own = particles.compact_positions[i];
    const auto is_wanted = [&](Index j) {
      return j != i && !is_replaced(bonds, j) &&
             (field.type_count == 1 || is_in_reach(own, particles.compact_positions[j]));
    };

    // Nearly all lists fit in this array. A longer one is counted first, and then searched again.
    constexpr Index max_held = 64;
    std::array<Index, max_held + 1> held;
    Index near_count = 0;
    search(i, listing, [&](Index j, bool is_near) {
      // A CPU would often mispredict a branch here, so it always stores.
      if (is_near || !compiled_for_gpu) held[std::min(near_count, max_held)] = j;
      near_count += is_near ? 1 : 0;
    });
    const bool fits = near_count <= max_held;
    Index count = fits ? 0 : near_count;
    for (Index k = 0; fits && k < near_count; ++k) {
      const Index j = held[k];
      held[count] = j;
      count += is_wanted(j) ? 1 : 0;
    }

    const Index group_count = (count + NeighbourGroup::size - 1) / NeighbourGroup::size;
    const std::uint64_t first = pool.take(group_count);
    if (first + group_count > group_capacity) return;
    listing.neighbours = {static_cast<Index>(first), group_count};
    particles.listing.set(i, listing);

    for (Index g = 0; g < group_count; ++g) {
      NeighbourGroup group;
      SESTON_UNROLL
      for (Index k = 0, n = g * NeighbourGroup::size; k < NeighbourGroup::size; ++k, ++n)
        group.indices[k] = fits && n < count ? held[n] : i;
      groups[first + g] = group;
    }
    if (fits) return;
    Index n = 0;
    search(i, listing, [&](Index j, bool is_near) {
      if (!is_near || !is_wanted(j)) return;
      groups[first + n / NeighbourGroup::size].indices[n % NeighbourGroup::size] = j;
      ++n;
    });
  }

 private:
  /// Calls visit(j, is_near) for each particle in the surrounding cells, the particle itself
  /// included.
  template <class Visit>
  SESTON_HD void search(Index i, const ListEntry& listing, const Visit& visit) const {
    const float reach = sqrt(field.range_squared) + skin;
    // The beads of one body do not interact.
    const std::int32_t body = HasBodies ? particles.column<BodyColumn>()[i] : 0;
    const auto is_near = [&](Index j) {
      if (body != 0 && particles.column<BodyColumn>()[j] == body) return false;
      return squared(space.separation(listing.anchor, particles.compact_positions[j].at)) <
             reach * reach;
    };
    const Int3 cell = grid.cell(particles.position[i]);
    grid.for_each_run_around(cell, [&](Index first, Index end) {
      const Index last = own_cells[end];
      for (Index j = own_cells[first]; j < last; ++j) visit(j, is_near(j));
    });
    if (listing.is_ghosted == 0) return;
    grid.for_each_run_around(cell, [&](Index first, Index end) {
      for (Index k = ghost_cells.first[first]; k < ghost_cells.first[end]; ++k) {
        const Index j = first_ghost + ghost_cells.items[k];
        // A particle may have several ghost copies. Bonded exclusions name the one in the table.
        if (is_near(j)) visit(table.size > 0 ? table.find(particles.identity[j].id, j) : j, true);
      }
    });
  }

  SESTON_HD bool is_in_reach(const CompactPosition& own, const CompactPosition& other) const {
    const float cutoff = field.pair(own.type, other.type).cutoff;
    return cutoff > 0 &&
           squared(space.separation(own.at, other.at)) < (cutoff + skin) * (cutoff + skin);
  }

  SESTON_HD bool is_replaced(const Span& bonds, Index j) const {
    bool replaced = false;
    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_indices[k];
      if (!partner.is_bond()) break;
      replaced |= (partner.other == j) & field.bonds[partner.code].replaces_pair;
    }
    return replaced;
  }
};

}  // namespace seston
