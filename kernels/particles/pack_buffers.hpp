// Packs the particles that go to neighbouring ranks, as migrants and as ghosts.
#pragma once

#include <array>

#include "kernels/fluid/stencil.hpp"
#include "kernels/particles/routes.hpp"

namespace seston {

/// A migrant is this record, followed by room for as many bond words as any particle has.
struct Migrant {
  ParticleState state;
  std::uint64_t word_count;

  static constexpr std::size_t bytes(Index max_words) {
    return sizeof(Migrant) + max_words * sizeof(BondWord);
  }
  SESTON_HD static Migrant& in(std::byte* buffer, Index k, Index max_words) {
    return *reinterpret_cast<Migrant*>(buffer + k * bytes(max_words));
  }
  SESTON_HD BondWord* partners() { return reinterpret_cast<BondWord*>(this + 1); }
};

struct PackMigrants {
  ParticleArrays particles;
  const Index* leaving;
  std::byte* buffer;
  Index max_words;

  SESTON_HD void operator()(Index k) const {
    const Index i = leaving[k];
    const Span bonds = max_words > 0 ? particles.bonds[i] : Span{};
    Migrant& migrant = Migrant::in(buffer, k, max_words);
    migrant = {particles.state(i), bonds.count};
    for (Index b = 0; b < bonds.count; ++b)
      migrant.partners()[b] = particles.partner_ids[bonds.first + b];
    particles.position.set(i, {departed, 0, 0});
  }
};

struct UnpackMigrants {
  ParticleArrays particles;
  Index first_particle;
  Index first_bond_word;
  std::byte* buffer;
  Index max_words;

  SESTON_HD void operator()(Index k) const {
    Migrant& migrant = Migrant::in(buffer, k, max_words);
    particles.set_state(first_particle + k, migrant.state);
    if (max_words == 0) return;
    const Span bonds{first_bond_word + k * max_words, static_cast<Index>(migrant.word_count)};
    particles.bonds[first_particle + k] = bonds;
    for (Index b = 0; b < bonds.count; ++b)
      particles.partner_ids[bonds.first + b] = migrant.partners()[b];
  }
};

/// What is sent of a ghost when the lists are rebuilt.
struct NewGhost {
  ParticleId id;
  FixedPosition position;
  Index type;
  std::array<std::byte, ParticleColumns::ghosted_bytes> columns;
};

struct PackNewGhosts {
  ParticleArrays particles;
  GhostRoutes routes;
  std::int64_t slide;
  NewGhost* buffer;

  SESTON_HD void operator()(Index k) const {
    const Index i = routes.lists.items[k];
    const Identity who = particles.identity[i];
    const FixedPosition shift = routes.box_shift(k).as<std::int64_t>() * box_ticks;
    buffer[k] = {.id = who.id,
                 .position = ShearStep::slid(particles.position[i] + shift, slide),
                 .type = who.type,
                 .columns = {}};
    std::byte* next = buffer[k].columns.data();
    ParticleColumns::for_each([&](auto tag, std::size_t) {
      const auto* const values = particles.column(tag);
      if (!decltype(tag)::is_ghosted || values == nullptr) return;
      memcpy(next, values + i, sizeof(*values));
      next += sizeof(*values);
    });
  }
};

struct MarkGhosted {
  Striped<ListEntry> listing;
  const Index* ghosted;

  SESTON_HD void operator()(Index k) const {
    ListEntry marked = listing[ghosted[k]];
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
    const NewGhost& ghost = buffer[k];
    const std::byte* next = ghost.columns.data();
    ParticleColumns::for_each([&](auto tag, std::size_t) {
      auto* const values = particles.column(tag);
      if (!decltype(tag)::is_ghosted || values == nullptr) return;
      memcpy(values + first_ghost + k, next, sizeof(*values));
      next += sizeof(*values);
    });
    particles.position.set(first_ghost + k, ghost.position);
    particles.identity.set(first_ghost + k, {ghost.id, {}, ghost.type});
    particles.compact_positions[first_ghost + k] = space.site(ghost.position, ghost.type);
    particles.next_compact_positions[first_ghost + k] = space.site(ghost.position, ghost.type);
  }
};

/// What is sent of a ghost in every step: its next compact position, its impulse if there is a
/// fluid, and its stencil mask if that fluid has walls.
struct GhostUpdates {
  struct Record {
    Vec3<std::uint32_t> site;
    Impulse impulse;
    std::array<std::uint32_t, 2> mask_nodes;
  };

  ParticleArrays particles;
  std::byte* buffer;
  bool with_impulse;

  /// The size of the part of a record that the case needs.
  SESTON_HD std::size_t bytes() const {
    return particles.has_masks() ? sizeof(Record)
           : with_impulse        ? offsetof(Record, mask_nodes)
                                 : offsetof(Record, impulse);
  }
  SESTON_HD Record& operator[](Index k) const {
    return *reinterpret_cast<Record*>(buffer + k * bytes());
  }
};

struct PackGhostUpdates {
  GhostUpdates updates;
  GhostRoutes routes;
  LatticeMap map;
  std::uint32_t site_slide;
  int cell_slide;

  SESTON_HD void operator()(Index k) const {
    const Index i = routes.lists.items[k];
    const Int3 shift = routes.box_shift(k);
    updates[k].site = updates.particles.next_compact_positions[i].at +
                      Vec3<std::uint32_t>{shift.y * site_slide, 0, 0};
    if (!updates.with_impulse) return;
    const Impulse impulse = updates.particles.impulse[i];
    updates[k].impulse = {
        map.moved(impulse.at, shift * map.cells + Int3{shift.y * cell_slide, 0, 0}),
        impulse.amount};
    if (updates.particles.has_masks())
      updates[k].mask_nodes =
          bit_cast<std::array<std::uint32_t, 2>>(updates.particles.mask[i].nodes);
  }
};

struct UnpackGhostUpdates {
  GhostUpdates updates;
  Index first_ghost;

  SESTON_HD void operator()(Index k) const {
    updates.particles.next_compact_positions[first_ghost + k].at = updates[k].site;
    if (updates.with_impulse) updates.particles.impulse.set(first_ghost + k, updates[k].impulse);
    if (updates.particles.has_masks())
      updates.particles.mask.set(first_ghost + k, {bit_cast<std::uint64_t>(updates[k].mask_nodes)});
  }
};

}  // namespace seston
