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
  Alarm alarm;

  /// Calls visit(rule, contact) for each bond, and for each pair within its cutoff.
  template <class Visit>
  SESTON_HD void for_each_contact(Index i, const Visit& visit) const {
    const Site own = particles.sites[i];
    const Span bonds = has_bonds ? particles.bonds[i] : Span{};
    const Span neighbours = particles.listing[i].neighbours;

    for (Index k = bonds.first; k < bonds.first + bonds.count; ++k) {
      const BondWord partner = particles.partner_places[k];
      const Contact contact = touch(own, partner.other, particles.sites[partner.other]);
      const BondRule& rule = field.bonds[partner.type];
      if (contact.r2 < rule.longest_squared) {
        visit(rule, contact);
      } else {
        report(FaultKind::broken_bond, i, contact);
      }
    }

    for (Index g = neighbours.first; g < neighbours.first + neighbours.count; ++g) {
      const NeighbourGroup group = groups[g];
      std::array<Site, NeighbourGroup::size> sites;
      SESTON_UNROLL
      for (Index k = 0; k < NeighbourGroup::size; ++k) sites[k] = particles.sites[group.places[k]];
      SESTON_UNROLL
      for (Index k = 0; k < NeighbourGroup::size; ++k) {
        const Contact contact = touch(own, group.places[k], sites[k]);
        if (contact.r2 > field.range_squared || contact.other == i) continue;
        const PairRule& rule = field.pair(own.type, sites[k].type);
        if (contact.r2 < rule.cutoff * rule.cutoff) visit(rule, contact);
      }
    }
  }

  /// The force of one contact over its distance, times the field's scale. It is zero, and the alarm
  /// is raised, if the force does not fit.
  template <class Rule>
  SESTON_HD float scaled_force_over_r(Index i, const Rule& rule, const Contact& contact) const {
    const float scaled = evaluate(rule, contact.r2).force_over_r * field.scale;
    constexpr float largest = ForceField::largest_scaled;
    if (scaled * contact.r2 * scaled < largest * largest) return scaled;
    report(FaultKind::force_overflow, i, contact);
    return 0;
  }

  /// The force of the other particles. Each term is the exact opposite of the other's.
  SESTON_HD Double3 on(Index i) const {
    Vec3<std::int64_t> sum{};
    for_each_contact(i, [&](const auto& rule, const Contact& contact) {
      sum +=
          (contact.separation * scaled_force_over_r(i, rule, contact)).template as<std::int64_t>();
    });
    return sum.as<double>() * double{reciprocal(field.scale)};
  }

 private:
  SESTON_HD Contact touch(const Site& own, Index other, const Site& site) const {
    const Float3 separation = space.separation(own.at, site.at);
    return {other, separation, squared(separation)};
  }

  SESTON_HD void report(FaultKind kind, Index i, const Contact& contact) const {
    alarm.raise(kind, contact.r2, particles.identity[i].id, particles.identity[contact.other].id);
  }
};

}  // namespace seston
