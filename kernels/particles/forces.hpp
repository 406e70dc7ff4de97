// Walks through a particle's bonds and neighbours, and sums their forces.
#pragma once

#include "kernels/particles/search.hpp"

namespace seston {

/// Two particles that interact.
struct Contact {
  Index other;
  Float3 separation;  ///< From the other particle to this one.
  float r2;
};

struct Forces {
  ParticleArrays particles;
  Space space;
  ForceField field;
  const NeighbourGroup* groups;
  bool has_bonds;
  DeviceFlags flags;

  /// Calls visit(params, contact, field.scale * force / r) for each bond, and for each pair within
  /// its cutoff. For a broken bond or a force that overflows the sum, it flags a fault instead.
  template <Scope S = Scope::full, class Visit>
  SESTON_HD void for_each_contact(Index i, const Visit& visit) const {
    const WarpGroup warp{};
    const CompactPosition own = particles.compact_positions[i];
    const Span bonds = has_bonds ? particles.bonds[i] : Span{};
    const Span neighbours = particles.listing[i].neighbours;

    FaultKind fault = FaultKind::none;
    Index faulty_partner = 0;
    const auto interact = [&](const auto& params, const Contact& contact, bool is_intact) {
      constexpr float largest = ForceField::largest_scaled;
      const float scaled = evaluate<S>(params, contact.r2).force_over_r * field.scale;
      if (is_intact && scaled * contact.r2 * scaled < largest * largest)
        return visit(params, contact, scaled);
      fault = is_intact ? FaultKind::force_overflow : FaultKind::broken_bond;
      faulty_partner = contact.other;
    };

    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_indices[k];
      if (S == Scope::full && !partner.is_bond()) break;
      if (S == Scope::full && particles.share_a_body(i, partner.other)) continue;
      const Contact contact =
          contact_with(own, partner.other, particles.compact_positions[partner.other]);
      const BondParams& params = field.bonds[partner.code];
      interact(params, contact, contact.r2 < params.longest_squared);
    }
    warp.rejoin();
    for_each_in_range(i, own, neighbours, [&](Index j, const CompactPosition& position) {
      const Contact contact = contact_with(own, j, position);
      const PairParams& params = field.pair(own.type, position.type);
      if (contact.r2 < params.cutoff * params.cutoff) interact(params, contact, true);
    });
    if (fault != FaultKind::none) {
      flags.raise(fault,
                  contact_with(own, faulty_partner, particles.compact_positions[faulty_partner]).r2,
                  particles.identity[i].id, particles.identity[faulty_partner].id);
    }
    warp.rejoin();
  }

  /// The force of pairs and bonds. The two particles of each get exactly opposite terms.
  template <Scope S = Scope::full>
  SESTON_HD Double3 on(Index i) const {
    Vec3<std::int64_t> sum{};
    for_each_contact<S>(i, [&](const auto& /*params*/, const Contact& contact, float scaled) {
      sum += (contact.separation * scaled).as<std::int64_t>();
    });
    return sum.as<double>() * double{reciprocal(field.scale)};
  }

 private:
  SESTON_HD Contact contact_with(const CompactPosition& own, Index other,
                                 const CompactPosition& position) const {
    const Float3 separation = space.separation(own.at, position.at);
    return {other, separation, squared(separation)};
  }

  /// Calls visit(index, compact position) for the listed neighbours that are within the longest
  /// cutoff.
  template <class Visit>
  SESTON_HD void for_each_in_range(Index i, const CompactPosition& own, const Span& listed,
                                   const Visit& visit) const {
    const auto is_in_range = [&](Index j, const CompactPosition& position) {
      return (contact_with(own, j, position).r2 <= field.range_squared) & (j != i);
    };
    // A GPU loads a group's positions together. A CPU first picks those in range, without a branch.
    constexpr Index groups_at_once = compiled_for_gpu ? 1 : 16;
    const Index end = listed.first + listed.count;
    for (Index first = listed.first; first < end; first += groups_at_once) {
      if constexpr (compiled_for_gpu) {
        const NeighbourGroup group = groups[first];
        std::array<CompactPosition, NeighbourGroup::size> compact_positions;
        SESTON_UNROLL
        for (Index k = 0; k < NeighbourGroup::size; ++k)
          compact_positions[k] = particles.compact_positions[group.indices[k]];
        SESTON_UNROLL
        for (Index k = 0; k < NeighbourGroup::size; ++k)
          if (is_in_range(group.indices[k], compact_positions[k]))
            visit(group.indices[k], compact_positions[k]);
      } else {
        std::array<Index, groups_at_once * NeighbourGroup::size> picked;
        Index count = 0;
        for (Index g = first; g < std::min(first + groups_at_once, end); ++g) {
          for (const Index j : groups[g].indices) {
            picked[count] = j;
            count += is_in_range(j, particles.compact_positions[j]) ? 1 : 0;
          }
        }
        for (Index k = 0; k < count; ++k) visit(picked[k], particles.compact_positions[picked[k]]);
      }
    }
  }
};

}  // namespace seston
