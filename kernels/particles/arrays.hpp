// A rank's particles as kernels see them: its own, sorted by cell, and then the ghosts.
#pragma once

#include <limits>

#include "kernels/core/space.hpp"
#include "kernels/core/striped.hpp"

namespace seston {

struct Identity {
  ParticleId id;
  Int3 image;
  Index type;
};

/// A run of entries in a pool.
struct alignas(8) Span {
  Index first;
  Index count;
};

/// What the last rebuild of the lists recorded about a particle.
struct ListEntry {
  Span neighbours;
  Vec3<std::uint32_t> anchor;  ///< Its compact position at that rebuild.
  Index is_ghosted;            ///< Whether another rank holds a copy.
};

/// The impulse that a particle gives to the fluid in this step.
struct Impulse {
  Int3 at;  ///< In cells, in fixed point: see LatticeMap.
  Float3 amount;
};

/// The nodes of a particle's stencil that no wall hides. The hidden ones take the wall's velocity.
struct StencilMask {
  static constexpr std::uint64_t all = ~std::uint64_t{0};
  SESTON_HD static std::uint64_t bit(const Int3& node) {
    return std::uint64_t{1} << (node.x + 4 * node.y + 16 * node.z);
  }

  std::uint64_t nodes = all;
  Float3 wall_velocity{};
  Index wall = 0;
};

/// One other particle of a bonded group: its id in `partner_ids`, and its index in
/// `partner_indices`. A particle's words are a word for each bond, and then a word for each of
/// GroupMember::others of each larger group. A group's first word has its type, and the later
/// ones have its kind and the particle's slot.
struct BondWord {
  static constexpr std::uint64_t first_flag = 0x8000;
  static constexpr std::uint64_t later_flag = 0xC000;

  std::uint64_t other : 48;
  std::uint64_t code : 16;  ///< For a bond, this is its type.

  /// The word for member.others[n].
  static BondWord of(const BondedKind& kind, const GroupMember& member, int n) {
    const std::uint64_t code =
        n > 0 ? later_flag | kind.index << 2 | member.slot << 1 | (n > member.slot ? 1 : 0)
        : kind == bond_kind ? member.type
                            : first_flag | member.type;
    return {.other = std::uint64_t(member.others[n]), .code = code};
  }

  SESTON_HD bool is_bond() const { return code < first_flag; }
  SESTON_HD bool is_later() const { return code >= later_flag; }
  SESTON_HD Index type() const { return code & ~later_flag; }
  SESTON_HD Index kind() const { return type() >> 2; }
  SESTON_HD int slot() const { return code >> 1 & 1; }
  /// Whether, along its group, `other` is next to the previous word's particle. If not, it is next
  /// to the particle that stores the word.
  SESTON_HD bool follows_previous() const { return is_later() && (code & 1) != 0; }
};
inline constexpr std::size_t max_group_types = 0x4000;  ///< Of each kind.
static_assert(max_group_size <= 4, "a slot has one bit");

/// For each of ParticleColumns its array, or null if the case has no use for it.
using ColumnArrays = std::array<void*, ParticleColumns::count>;

/// The x coordinate of a particle that has migrated to another rank.
inline constexpr std::int64_t departed = std::numeric_limits<std::int64_t>::min();

struct ParticleArrays {
  Striped<FixedPosition> position;
  Striped<Double3> velocity;
  Striped<Identity> identity;
  Striped<ListEntry> listing;
  Striped<Impulse> impulse;
  Striped<StencilMask> mask;  ///< Null unless there are walls in a fluid.
  CompactPosition* compact_positions;
  CompactPosition* next_compact_positions;  ///< Written by a step for the next.
  Span* bonds;  ///< Each particle's words in partner_ids and partner_indices.
  BondWord* partner_ids;
  BondWord* partner_indices;
  ColumnArrays columns;

  template <class Column>
  SESTON_HD auto* column(Column /*tag*/ = {}) const {
    return static_cast<typename Column::Value*>(columns[ParticleColumns::index<Column>]);
  }

  SESTON_HD std::int32_t body_of(Index i) const {
    return column<BodyColumn>() != nullptr ? column<BodyColumn>()[i] : 0;
  }
  SESTON_HD bool is_rigid(Index i) const { return body_of(i) != 0; }
  SESTON_HD bool share_a_body(Index i, Index j) const {
    return is_rigid(i) && body_of(j) == body_of(i);
  }
  SESTON_HD bool has_masks() const { return mask.words != nullptr; }
  SESTON_HD StencilMask mask_of(Index i) const { return has_masks() ? mask[i] : StencilMask{}; }

  /// The particle's state, with its position wrapped into the box.
  SESTON_HD ParticleState state(Index i) const {
    const Identity who = identity[i];
    const FixedPosition at = position[i];
    ParticleState result{.id = who.id,
                         .position = inside_box(at),
                         .velocity = velocity[i],
                         .image = who.image + crossings(at),
                         .type = static_cast<std::int32_t>(who.type)};
    ParticleColumns::for_each([&](auto tag, std::size_t) {
      if (const auto* values = column(tag)) result.*decltype(tag)::member = values[i];
    });
    return result;
  }

  SESTON_HD void set_state(Index i, const ParticleState& to) const {
    position.set(i, to.position);
    velocity.set(i, to.velocity);
    identity.set(i, {.id = to.id, .image = to.image, .type = static_cast<Index>(to.type)});
    ParticleColumns::for_each([&](auto tag, std::size_t) {
      if (auto* values = column(tag)) values[i] = to.*decltype(tag)::member;
    });
  }
};

}  // namespace seston
