// A made-up state in which every value depends on its place, and ways to share it among ranks.
#pragma once

#include <cstring>

#include "decomposition/communicator.hpp"
#include "io/checkpoint/state_arrays.hpp"

namespace seston {

/// This rank's block when `cells` is cut along `axis`. It may be empty.
inline Region block_of(const Int3& cells, int axis, const Communicator& ranks) {
  Region block{{}, cells};
  block.first[axis] = cells[axis] * ranks.rank() / ranks.size();
  block.size[axis] = cells[axis] * (ranks.rank() + 1) / ranks.size() - block.first[axis];
  return block;
}

inline void fill_sample_fluid(const FluidLayout& layout, const Region& region, FluidSlab& slab) {
  const auto fill = [&](std::vector<std::byte>& bytes, std::size_t node_bytes) {
    bytes.resize(region.volume() * node_bytes);
    const std::size_t row_words = region.size.x * node_bytes / 4;
    for (std::uint32_t n = 0; n < region.volume(); n += region.size.x) {
      const std::uint64_t first = Region{{}, layout.cells}.index(region.node(n)) * node_bytes / 4;
      std::byte* row = &bytes[n * node_bytes];
      for (std::size_t i = 0; i < row_words; ++i) {
        const std::uint32_t word = static_cast<std::uint32_t>(first + i) * 2654435761U;
        std::memcpy(row + 4 * i, &word, 4);
      }
    }
  };
  slab.precision = layout.precision;
  slab.region = region;
  fill(slab.conserved, 4 * conserved_bytes(layout.precision));
  fill(slab.stress, 6 * stress_bytes(layout.precision));
}

inline void write_sample_fluid(ArchiveWriter& archive, const FluidLayout& layout) {
  write_fluid(archive, layout, [&](const Region& region, FluidSlab& slab) {
    fill_sample_fluid(layout, region, slab);
  });
}

/// Reads this rank's block, and returns how many of its nodes are in slabs equal to the sample.
inline std::int64_t count_right_nodes(const ArchiveReader& archive, const FluidLayout& layout) {
  std::int64_t right = 0;
  FluidSlab expected;
  read_fluid(archive, layout, [&](const FluidSlab& slab) {
    fill_sample_fluid(layout, slab.region, expected);
    if (slab.conserved == expected.conserved && slab.stress == expected.stress) {
      right += slab.region.volume();
    }
  });
  return right;
}

/// Rows `first` to `end` of a chain of `count` particles with sparse ids.
inline LocalSnapshot sample_particles(int first, int end, int count) {
  const auto id_of = [](int row) { return (ParticleId{1} << 40) + 3 * row; };
  LocalSnapshot share;
  for (int row = first; row < end; ++row) {
    share.particles.push_back({id_of(row), FixedPosition{1, 2, 3} * (box_ticks / 4 / count * row),
                               Double3{0.1, -0.2, 0.3} * row, Int3{1, -2, 3} * row, row % 2});
    if (row > 0)
      share.groups[bond_kind].push_back(
          {.particle = id_of(row), .type = (row - 1) % 3, .others = {id_of(row - 1)}});
    if (row + 1 < count)
      share.groups[bond_kind].push_back(
          {.particle = id_of(row), .type = row % 3, .others = {id_of(row + 1)}});
  }
  return share;
}

/// An uneven share, in which the first of several ranks has nothing.
inline std::array<int, 2> uneven_rows(int count, const Communicator& ranks) {
  const auto start = [&](int rank) {
    return rank == ranks.size() ? count : rank < 2 ? 0 : count * rank / (ranks.size() + 2);
  };
  return {start(ranks.rank()), start(ranks.rank() + 1)};
}

/// Writes the chain in two runs of ids, each shared unevenly.
inline void write_sample_particles(ArchiveWriter& archive, int count) {
  ParticleWriter writer(
      archive, {.particles = count, .group_members = {2 * std::int64_t{std::max(count - 1, 0)}}});
  for (const auto& [offset, size] : {std::pair(0, count / 3), {count / 3, count - count / 3}}) {
    const auto [first, end] = uneven_rows(size, archive.ranks());
    writer.append(sample_particles(offset + first, offset + end, count));
  }
  writer.finish();
}

}  // namespace seston
