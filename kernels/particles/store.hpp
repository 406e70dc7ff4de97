// Owns a rank's particles, and keeps them sorted by cell.
#pragma once

#include <vector>

#include "kernels/core/buckets.hpp"
#include "kernels/particles/cells.hpp"

namespace seston {

class ParticleStore {
 public:
  /// What all ranks' stores have room for.
  struct Features {
    Index max_bonds;  ///< The most bond words that any particle has.
    bool has_masks;
    ColumnSet columns;
  };

  /// With bonded groups, the particles must be in id order, and their groups sorted.
  ParticleStore(Device& device, const Space& space, const LocalSnapshot& share,
                const Features& features);

  Device& device() const { return compact_positions_.device(); }
  const Space& space() const { return space_; }
  ParticleArrays arrays() const;

  Index own_count() const { return own_count_; }
  Index ghost_count() const { return ghost_count_; }
  Index max_bonds() const { return features_.max_bonds; }
  bool has_bonds() const { return max_bonds() > 0; }

  /// Room for migrants, behind the own particles and their bond ends.
  struct Arrivals {
    Index first_particle;
    Index first_half_bond;
  };
  Arrivals admit(Index arriving, Index departing);

  /// Drops the ghosts and the departed, wraps the rest into the box and sorts them. The pool of
  /// bond ends is refilled through `half_bonds_used`, which must be zero.
  void sort(const CellGrid& grid, std::uint64_t* half_bonds_used);

  void set_bond_end_count(std::uint64_t count) { half_bond_count_ = count; }

  /// Where each cell begins.
  const Index* cells() const { return cells_.view().first; }

  void set_ghost_count(Index count);

  /// The sites that a step wrote become the current ones.
  void swap_compact_positions() { std::swap(compact_positions_, next_compact_positions_); }

  /// The own particles' places, in id order.
  Buffer<Index> id_order() const;

  /// The bonded groups of the particles at these indices, in the same order.
  BondedGroups groups(const Index* indices, Index count) const;

 private:
  /// Six of the arrays have entries of this size. Sorting moves them into each other's memory.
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

  Space space_;
  Features features_;
  Index own_count_ = 0;
  Index departed_count_ = 0;
  Index ghost_count_ = 0;
  std::size_t capacity_ = 0;
  std::size_t half_bond_count_ = 0;

  Table position_;
  Table velocity_;
  Table identity_;
  Table listing_;
  Table impulse_;
  Table mask_;
  Buffer<CompactPosition> compact_positions_;
  Buffer<CompactPosition> next_compact_positions_;
  Buffer<Span> bonds_;
  Buffer<Span> spare_bonds_;
  Buffer<BondWord> partner_ids_;
  Buffer<BondWord> partner_indices_;
  Columns columns_;
  Columns spare_columns_;
  Buckets cells_;
};

/// The most particles, ghosts included, and the most bond ends that one rank can hold.
inline constexpr std::size_t max_rank_particles = 1U << 30;
inline constexpr std::size_t max_rank_half_bonds = 1U << 31;

/// Particles cross between host and device in batches of this many.
inline constexpr Index particle_batch = 1 << 17;

}  // namespace seston
