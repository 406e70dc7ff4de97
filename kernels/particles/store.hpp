// Owns a rank's particles, and keeps them sorted by cell.
#pragma once

#include <vector>

#include "kernels/core/buckets.hpp"
#include "kernels/particles/cells.hpp"

namespace seston {

class ParticleStore {
 public:
  /// The optional arrays and their sizes, which are the same on all ranks.
  struct Features {
    Index max_words;  ///< The most bond words that any particle has.
    bool has_masks;
    ColumnSet columns;
  };

  /// With bonded groups, the particles must be in id order, and their groups sorted.
  ParticleStore(Device& device, const Space& space, const LocalSnapshot& share,
                const Features& features);

  Device& device() const { return device_; }
  const Space& space() const { return space_; }
  ParticleArrays arrays() const;

  Index own_count() const { return own_count_; }
  Index ghost_count() const { return ghost_count_; }
  Index max_words() const { return features_.max_words; }
  bool has_bonds() const { return max_words() > 0; }

  /// Where migrants go: after the rank's own particles, and after their bond words.
  struct Arrivals {
    Index first_particle;
    Index first_bond_word;
  };
  Arrivals add_migrants(Index arriving, Index departing);

  /// Drops the ghosts and the particles that have left, wraps the rest into the box and sorts them
  /// by cell. The device counts their bond words in `bond_words_used`, which must start at zero.
  void sort(const CellGrid& grid, std::uint64_t* bond_words_used);

  void set_bond_word_count(std::uint64_t count) { bond_word_count_ = count; }

  /// The index of each cell's first particle.
  const Index* cells() const { return cells_.view().first; }

  void set_ghost_count(Index count);

  /// The compact positions that a step wrote become the current ones.
  void swap_compact_positions() { std::swap(compact_positions_, next_compact_positions_); }

  /// The indices of the rank's own particles, in id order.
  Buffer<Index> id_order() const;

  /// The bonded groups of the particles at these indices, in the same order.
  BondedGroups groups(const Index* indices, Index count) const;

 private:
  /// Six of the arrays have entries of this size. Sorting reuses one for another.
  static constexpr std::size_t stripes = 3;
  using Table = Buffer<std::uint64_t>;
  using Columns = std::vector<Buffer<std::byte>>;

  static ColumnArrays view(const Columns& columns);

  template <class T>
  Striped<T> view(const Table& table) const {
    static_assert(Striped<T>::stripes == stripes);
    return {table.data(), capacity_};
  }

  void reserve(std::size_t count);
  void import_groups(const LocalSnapshot& share);

  Device& device_;
  Space space_;
  Features features_;
  Index own_count_ = 0;
  Index departed_count_ = 0;
  Index ghost_count_ = 0;
  std::size_t capacity_ = 0;
  std::size_t bond_word_count_ = 0;

  Table position_{device_};
  Table velocity_{device_};
  Table identity_{device_};
  Table listing_{device_};
  Table impulse_{device_};
  Table mask_{device_};
  Buffer<CompactPosition> compact_positions_{device_};
  Buffer<CompactPosition> next_compact_positions_{device_};
  Buffer<Span> bonds_{device_};
  Buffer<Span> spare_bonds_{device_};
  Buffer<BondWord> partner_ids_{device_};
  Buffer<BondWord> partner_indices_{device_};
  Columns columns_;
  Columns spare_columns_;
  Buckets cells_{device_};
};

/// The most particles, ghosts included, and the most bond words that one rank can hold.
inline constexpr std::size_t max_rank_particles = 1U << 30;
inline constexpr std::size_t max_rank_bond_words = 1U << 31;

/// Particles cross between host and device in batches of this many.
inline constexpr Index particle_batch = 1 << 17;

}  // namespace seston
