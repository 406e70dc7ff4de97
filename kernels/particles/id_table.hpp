// Finds a particle's index by its id: a hash table with linear probing.
#pragma once

#include "kernels/particles/arrays.hpp"

namespace seston {

struct IdTable {
  static constexpr Index nowhere = ~Index{0};

  Index* slots;  ///< Indices, or `nowhere`. There are more slots than particles.
  Index size;
  Striped<Identity> identity;

  /// Null without shear. In shear, copies on either side of the boundary differ, so both are
  /// entered.
  Striped<FixedPosition> position;

  /// Of several copies of one particle, the first to be entered is the one that is found.
  SESTON_HD void enter(Index index) const {
    const ParticleId id = identity[index].id;
    for (Index slot = home(id);; slot = next(slot)) {
      const Index there = compare_and_swap(slots + slot, nowhere, index);
      if (there == nowhere || is_copy(there, id, index)) return;
    }
  }

  /// The copy that is on the same side of the Lees-Edwards boundary as the particle `beside`.
  SESTON_HD Index find(ParticleId id, Index beside) const {
    for (Index slot = home(id);; slot = next(slot)) {
      const Index there = slots[slot];
      if (there == nowhere || is_copy(there, id, beside)) return there;
    }
  }

 private:
  SESTON_HD bool is_copy(Index index, ParticleId id, Index beside) const {
    return identity[index].id == id &&
           (position.words == nullptr ||
            std::abs(position[index].y - position[beside].y) < box_ticks / 2);
  }

  /// Fibonacci hashing spreads consecutive ids almost without collisions.
  SESTON_HD Index home(ParticleId id) const {
    const std::uint64_t fraction = static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15 >> 32;
    return static_cast<Index>(fraction * size >> 32);
  }
  SESTON_HD Index next(Index slot) const { return slot + 1 == size ? 0 : slot + 1; }
};

struct EnterIds {
  IdTable table;
  Index first;

  SESTON_HD void operator()(Index k) const { table.enter(first + k); }
};

}  // namespace seston
