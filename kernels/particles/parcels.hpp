// Chooses and packs the particles that go to neighbouring ranks, as migrants and as ghosts.
#pragma once

#include <array>

#include "kernels/particles/arrays.hpp"

namespace seston {

/// The 27 directions from (-1, -1, -1) to (1, 1, 1) are numbered with x running fastest.
inline constexpr int direction_count = 27;
inline constexpr int no_direction = 13;

SESTON_HD constexpr int direction_number(const Int3& d) {
  return no_direction + d.x + 3 * d.y + 9 * d.z;
}
SESTON_HD constexpr Int3 direction(int number) {
  return {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
}

/// From `low` up to but not including `high`. Along an axis with no neighbours they are far away.
struct Bounds {
  Ticks low;
  Ticks high;
};

struct MigrantKeys {
  static constexpr bool are_shared = true;

  Striped<Ticks> position;
  Bounds block;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const Ticks at = position[i];
    Int3 way{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) way[a] = at[a] < block.low[a] ? -1 : at[a] >= block.high[a] ? 1 : 0;
    if (way != Int3{}) visit(direction_number(way));
  }
};

/// A migrant is this record, followed by room for as many bond ends as any particle has.
struct Migrant {
  ParticleState state;
  std::uint64_t bond_count;

  static constexpr std::size_t bytes(Index most_bonds) {
    return sizeof(Migrant) + most_bonds * sizeof(BondWord);
  }
  SESTON_HD static Migrant& in(std::byte* buffer, Index k, Index most_bonds) {
    return *reinterpret_cast<Migrant*>(buffer + k * bytes(most_bonds));
  }
  SESTON_HD BondWord* partners() { return reinterpret_cast<BondWord*>(this + 1); }
};

struct PackMigrants {
  ParticleArrays particles;
  const Index* leaving;
  std::byte* buffer;
  Index most_bonds;

  SESTON_HD void operator()(Index k) const {
    const Index i = leaving[k];
    const Span bonds = most_bonds > 0 ? particles.bonds[i] : Span{};
    Migrant& migrant = Migrant::in(buffer, k, most_bonds);
    migrant = {particles.state(i), bonds.count};
    for (Index b = 0; b < bonds.count; ++b)
      migrant.partners()[b] = particles.partner_ids[bonds.first + b];
    particles.position.set(i, {departed, 0, 0});
  }
};

struct UnpackMigrants {
  ParticleArrays particles;
  Index first_particle;
  Index first_bond_end;
  std::byte* buffer;
  Index most_bonds;

  SESTON_HD void operator()(Index k) const {
    Migrant& migrant = Migrant::in(buffer, k, most_bonds);
    particles.set_state(first_particle + k, migrant.state);
    if (most_bonds == 0) return;
    const Span bonds{first_bond_end + k * most_bonds, static_cast<Index>(migrant.bond_count)};
    particles.bonds[first_particle + k] = bonds;
    for (Index b = 0; b < bonds.count; ++b)
      particles.partner_ids[bonds.first + b] = migrant.partners()[b];
  }
};

/// A particle outside `core` is a ghost in each direction in which it is outside. It is listed
/// once more in a last bucket, of all such particles.
struct GhostKeys {
  static constexpr bool are_shared = true;
  static constexpr int ghosted = direction_count;

  Striped<Ticks> position;
  Bounds core;

  template <class Visit>
  SESTON_HD void operator()(Index i, const Visit& visit) const {
    const Ticks at = position[i];
    Int3 from{};
    Int3 to{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      from[a] = at[a] < core.low[a] ? -1 : 0;
      to[a] = at[a] >= core.high[a] ? 1 : 0;
    }
    if (from == to) return;
    for (int z = from.z; z <= to.z; ++z) {
      for (int y = from.y; y <= to.y; ++y) {
        for (int x = from.x; x <= to.x; ++x) {
          const int number = direction_number({x, y, z});
          visit(number == no_direction ? ghosted : number);
        }
      }
    }
  }
};

/// The ghosts that a rank sends, grouped by direction.
struct GhostRoutes {
  const Index* particles;
  std::array<Index, direction_count> ends;
  std::array<Vec3<std::int8_t>, direction_count> box_shifts;  ///< Where a route wraps around.

  SESTON_HD Int3 box_shift(Index k) const {
    int way = 0;
    while (k >= ends[way]) ++way;
    return box_shifts[way].as<int>();
  }
};

/// Sent when the lists are rebuilt.
struct NewGhost {
  ParticleId id;
  Ticks position;
  std::uint64_t type;
};

struct PackNewGhosts {
  ParticleArrays particles;
  GhostRoutes routes;
  NewGhost* buffer;

  SESTON_HD void operator()(Index k) const {
    const Index i = routes.particles[k];
    const Identity who = particles.identity[i];
    const Ticks shift = routes.box_shift(k).as<std::int64_t>() * box_ticks;
    buffer[k] = {who.id, particles.position[i] + shift, who.type};
  }
};

struct MarkGhosted {
  Striped<Listing> listing;
  const Index* ghosted;

  SESTON_HD void operator()(Index k) const {
    Listing marked = listing[ghosted[k]];
    marked.is_ghosted = 1;
    listing.set(ghosted[k], marked);
  }
};

struct UnpackNewGhosts {
  ParticleArrays particles;
  Space space;
  Index first_ghost;
  const NewGhost* buffer;

  SESTON_HD void operator()(Index k) const {
    const NewGhost ghost = buffer[k];
    const auto type = static_cast<Index>(ghost.type);
    particles.position.set(first_ghost + k, ghost.position);
    particles.identity.set(first_ghost + k, {ghost.id, {}, type});
    particles.sites[first_ghost + k] = space.site(ghost.position, type);
    particles.next_sites[first_ghost + k] = space.site(ghost.position, type);
  }
};

/// Sent in every step: a ghost's next site, with a fluid its impulse, and with walls in that fluid
/// the nodes that it sees.
struct GhostUpdates {
  struct Record {
    Vec3<std::uint32_t> site;
    Impulse impulse;
    std::array<std::uint32_t, 2> seen;
  };

  ParticleArrays particles;
  std::byte* buffer;
  bool with_impulse;

  /// Only so much of a record is sent.
  SESTON_HD std::size_t bytes() const {
    return particles.has_sights() ? sizeof(Record)
           : with_impulse         ? offsetof(Record, seen)
                                  : offsetof(Record, impulse);
  }
  SESTON_HD Record& operator[](Index k) const {
    return *reinterpret_cast<Record*>(buffer + k * bytes());
  }
};

struct PackGhostUpdates {
  GhostUpdates updates;
  GhostRoutes routes;
  Int3 box_in_cells;  ///< In the fixed point of Impulse::at.

  SESTON_HD void operator()(Index k) const {
    const Index i = routes.particles[k];
    updates[k].site = updates.particles.next_sites[i].at;
    if (!updates.with_impulse) return;
    const Impulse impulse = updates.particles.impulse[i];
    updates[k].impulse = {impulse.at + routes.box_shift(k) * box_in_cells, impulse.amount};
    if (updates.particles.has_sights())
      updates[k].seen = same_bits<std::array<std::uint32_t, 2>>(updates.particles.sight[i].nodes);
  }
};

struct UnpackGhostUpdates {
  GhostUpdates updates;
  Index first_ghost;

  SESTON_HD void operator()(Index k) const {
    updates.particles.next_sites[first_ghost + k].at = updates[k].site;
    if (updates.with_impulse) updates.particles.impulse.set(first_ghost + k, updates[k].impulse);
    if (updates.particles.has_sights())
      updates.particles.sight.set(first_ghost + k, {same_bits<std::uint64_t>(updates[k].seen)});
  }
};

}  // namespace seston
