// Walks through a particle's bonds and neighbours, and sums their forces.
#pragma once

#include "kernels/particles/search.hpp"

namespace seston {

/// Two particles that interact.
struct Contact {
  Index other;
  Float3 separation;  ///< From the other to this one.
  float r2;
};

struct Forces {
  ParticleArrays particles;
  Space space;
  ForceField field;
  const NeighbourGroup* groups;
  bool has_bonds;
  DeviceFlags flags;

  /// Calls visit(rule, contact, force over r times the field's scale) for each bond, and for each
  /// pair within its cutoff. A broken bond or a force that does not fit raises the alarm instead.
  template <Scope S = Scope::full, class Visit>
  SESTON_HD void for_each_contact(Index i, const Visit& visit) const {
    const WarpGroup warp{};
    const CompactPosition own = particles.compact_positions[i];
    const Span bonds = has_bonds ? particles.bonds[i] : Span{};
    const Span neighbours = particles.listing[i].neighbours;

    FaultKind fault = FaultKind::none;
    Index culprit = 0;
    const auto meet = [&](const auto& rule, const Contact& contact, bool is_whole) {
      constexpr float largest = ForceField::largest_scaled;
      const float scaled = evaluate<S>(rule, contact.r2).force_over_r * field.scale;
      if (is_whole && scaled * contact.r2 * scaled < largest * largest)
        return visit(rule, contact, scaled);
      fault = is_whole ? FaultKind::force_overflow : FaultKind::broken_bond;
      culprit = contact.other;
    };

    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_indices[k];
      if (S == Scope::full && !partner.is_bond()) break;
      if (S == Scope::full && particles.share_a_body(i, partner.other)) continue;
      const Contact contact = touch(own, partner.other, particles.compact_positions[partner.other]);
      const BondParams& rule = field.bonds[partner.code];
      meet(rule, contact, contact.r2 < rule.longest_squared);
    }
    warp.rejoin();
    for_each_in_range(i, own, neighbours, [&](Index j, const CompactPosition& site) {
      const Contact contact = touch(own, j, site);
      const PairParams& rule = field.pair(own.type, site.type);
      if (contact.r2 < rule.cutoff * rule.cutoff) meet(rule, contact, true);
    });
    if (fault != FaultKind::none) {
      flags.raise(fault, touch(own, culprit, particles.compact_positions[culprit]).r2,
                  particles.identity[i].id, particles.identity[culprit].id);
    }
    warp.rejoin();
  }

  /// The force of the other particles. Each term is the exact opposite of the other's.
  template <Scope S = Scope::full>
  SESTON_HD Double3 on(Index i) const {
    Vec3<std::int64_t> sum{};
    for_each_contact<S>(i, [&](const auto& /*rule*/, const Contact& contact, float scaled) {
      sum += (contact.separation * scaled).as<std::int64_t>();
    });
    return sum.as<double>() * double{reciprocal(field.scale)};
  }

 private:
  SESTON_HD Contact touch(const CompactPosition& own, Index other,
                          const CompactPosition& site) const {
    const Float3 separation = space.separation(own.at, site.at);
    return {other, separation, squared(separation)};
  }

  /// Calls visit(place, site) for the listed neighbours that are within the longest cutoff.
  template <class Visit>
  SESTON_HD void for_each_in_range(Index i, const CompactPosition& own, const Span& listed,
                                   const Visit& visit) const {
    const auto is_in_range = [&](Index j, const CompactPosition& site) {
      return (touch(own, j, site).r2 <= field.range_squared) & (j != i);
    };
    // A GPU loads a group's sites together. A CPU first picks those in range, without a branch.
    constexpr Index groups_at_once = compiled_for_gpu ? 1 : 16;
    const Index end = listed.first + listed.count;
    for (Index first = listed.first; first < end; first += groups_at_once) {
      if constexpr (compiled_for_gpu) {
        const NeighbourGroup group = groups[first];
        std::array<CompactPosition, NeighbourGroup::size> compact_positions;
        SESTON_UNROLL
        for (Index k = 0; k < NeighbourGroup::size; ++k)
          compact_positions[k] = particles.compact_positions[group.places[k]];
        SESTON_UNROLL
        for (Index k = 0; k < NeighbourGroup::size; ++k)
          if (is_in_range(group.places[k], compact_positions[k]))
            visit(group.places[k], compact_positions[k]);
      } else {
        std::array<Index, groups_at_once * NeighbourGroup::size> picked;
        Index count = 0;
        for (Index g = first; g < std::min(first + groups_at_once, end); ++g) {
          for (const Index j : groups[g].places) {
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
