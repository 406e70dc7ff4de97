// Bonded groups: chains of a few particles that share one potential, such as bonds and angles.
//
// Migration, ghosts, checkpoints and data files serve every kind that `bonded_kinds` lists.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

namespace seston {

using ParticleId = std::int64_t;
inline constexpr ParticleId max_particle_id = (ParticleId{1} << 48) - 1;

/// It converts to its index in `bonded_kinds` and in a PerKind array.
struct BondedKind {
  std::size_t index;
  const char* name;
  const char* plural;  ///< Also the name of its tables in a case file.
  int size;            ///< The number of particles in a group.

  constexpr operator std::size_t() const { return index; }
};

inline constexpr BondedKind bond_kind{.index = 0, .name = "bond", .plural = "bonds", .size = 2};
inline constexpr BondedKind angle_kind{.index = 1, .name = "angle", .plural = "angles", .size = 3};
inline constexpr BondedKind dihedral_kind{
    .index = 2, .name = "dihedral", .plural = "dihedrals", .size = 4};
inline constexpr std::array bonded_kinds{bond_kind, angle_kind, dihedral_kind};
inline constexpr int max_group_size = bonded_kinds.back().size;

template <class T>
using PerKind = std::array<T, bonded_kinds.size()>;

struct BondedGroup {
  std::int32_t type = 0;  ///< Index into the case's tables of its kind.
  std::array<ParticleId, max_group_size> particles{};
};

/// A group as one of its particles stores it. Each of them stores the group, and computes its own
/// force. The group is written from the end that is nearer to the particle, or in a tie from the
/// end with the lower id.
struct GroupMember {
  ParticleId particle = 0;
  std::int32_t type = 0;
  std::int32_t slot = 0;  ///< The particle's position in the group: 0 at an end, 1 next to an end.
  std::array<ParticleId, max_group_size - 1> others{};  ///< In order along the group.

  /// The other particle of a bond.
  ParticleId partner() const { return others[0]; }

  BondedGroup group() const {
    BondedGroup whole{.type = type};
    for (int k = 0; k < max_group_size - 1; ++k) whole.particles[k < slot ? k : k + 1] = others[k];
    whole.particles[slot] = particle;
    return whole;
  }

  friend bool operator<(const GroupMember& a, const GroupMember& b) {
    return std::tie(a.particle, a.others, a.type, a.slot) <
           std::tie(b.particle, b.others, b.type, b.slot);
  }
};

/// The group as its particle number `k` stores it.
inline GroupMember member_of(const BondedKind& kind, const BondedGroup& group, int k) {
  const auto& ids = group.particles;
  const int last = kind.size - 1;
  const bool is_reversed = 2 * k == last ? ids[0] > ids[last] : 2 * k > last;
  GroupMember member{.particle = ids[k], .type = group.type, .slot = std::min(k, last - k)};
  for (int n = 0; n < last; ++n) {
    const int other = n < member.slot ? n : n + 1;
    member.others[n] = ids[is_reversed ? last - other : other];
  }
  return member;
}

/// The groups of some particles: for each kind, a member for each particle of each group.
using BondedGroups = PerKind<std::vector<GroupMember>>;

inline void add_group(BondedGroups& groups, const BondedKind& kind, const BondedGroup& group) {
  for (int k = 0; k < kind.size; ++k) groups[kind].push_back(member_of(kind, group, k));
}

}  // namespace seston
