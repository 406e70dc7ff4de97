// Moves particles into a new order, and between their arrays and plain records.
#pragma once

#include "kernels/core/pool.hpp"
#include "kernels/particles/arrays.hpp"

namespace seston {

/// Moves everything but the velocity, and wraps the position into the box.
struct ReorderParticles {
  ParticleArrays from;
  const Index* order;
  Space space;
  Striped<FixedPosition> position;
  Striped<Identity> identity;
  ColumnArrays columns;
  Span* bonds;  ///< Null without bonds.
  BondWord* partner_ids;
  Pool partners;

  /// Takes exactly the words that this run of particles needs, as the pool has none to spare.
  void begin_run(Index first, Index end) {
    Index count = 0;
    for (Index i = first; bonds != nullptr && i < end; ++i) count += from.bonds[order[i]].count;
    partners.set_lease(count);
  }

  SESTON_HD void operator()(Index i) const {
    const Index source = order[i];
    const ParticleState state = from.state(source);
    position.set(i, state.position);
    identity.set(i, {state.id, state.image, static_cast<Index>(state.type)});
    from.compact_positions[i] = space.site(state.position, state.type);
    ParticleColumns::for_each([&](auto tag, std::size_t k) {
      using Column = decltype(tag);
      using Value = typename Column::Value;
      if (columns[k] != nullptr)
        static_cast<Value*>(columns[k])[i] = Column::migrates ? state.*Column::member : Value{};
    });
    if (bonds == nullptr) return;
    const Span old = from.bonds[source];
    const auto first = static_cast<Index>(partners.take(old.count));
    bonds[i] = {first, old.count};
    for (Index k = 0; k < old.count; ++k) partner_ids[first + k] = from.partner_ids[old.first + k];
  }
};

/// The second half of a reordering, which also resets a particle's list entry.
struct ReorderVelocities {
  Striped<Double3> from;
  const Index* order;
  ParticleArrays to;

  SESTON_HD void operator()(Index i) const {
    to.velocity.set(i, from[order[i]]);
    to.listing.set(i, {{0, 0}, to.compact_positions[i].at, 0});
  }
};

struct ImportStates {
  const ParticleState* states;
  ParticleArrays particles;
  Index first;

  SESTON_HD void operator()(Index k) const { particles.set_state(first + k, states[k]); }
};

/// Stores the velocities of exported particles, which are reported until the next fluid step.
struct HoldVelocities {
  const ParticleState* states;
  Double3* held_velocities;

  SESTON_HD void operator()(Index i) const { held_velocities[i] = states[i].velocity; }
};

struct CountBondWords {
  const Span* bonds;
  const Index* indices;
  Index* counts;

  SESTON_HD void operator()(Index k) const { counts[k] = bonds[indices[k]].count; }
};

struct OwnedWord {
  ParticleId particle;
  BondWord word;
};

struct ExportBondWords {
  ParticleArrays particles;
  const Index* indices;
  const Index* running_counts;
  OwnedWord* words;

  SESTON_HD void operator()(Index k) const {
    const Span bonds = particles.bonds[indices[k]];
    const ParticleId id = particles.identity[indices[k]].id;
    for (Index n = 0; n < bonds.count; ++n)
      words[running_counts[k] - bonds.count + n] = {id, particles.partner_ids[bonds.first + n]};
  }
};

}  // namespace seston
