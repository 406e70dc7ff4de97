// The fluid and the particles as global arrays in an archive, the same for any number of ranks.
#pragma once

#include <functional>

#include "io/checkpoint/archive.hpp"
#include "seston/state.hpp"

namespace seston {

/// The whole lattice, and the part of it that this rank writes or reads.
struct FluidLayout {
  Int3 cells{};
  Precision precision = Precision::single;
  Region block;
  int groups = kinetic_group;  ///< How many groups of moments a node has.
};

/// Writes the block in slabs of bounded size, each of which `fetch` fills. Collective.
void write_fluid(ArchiveWriter& archive, const FluidLayout& layout,
                 const std::function<void(const Region&, FluidSlab&)>& fetch);

/// Hands the block to `take` in such slabs. They are unverified until this returns. Collective.
void read_fluid(const ArchiveReader& archive, const FluidLayout& layout,
                const std::function<void(const FluidSlab&)>& take);

/// Writes the particles a run of ids at a time. All calls are collective.
class ParticleWriter {
 public:
  /// Takes the totals of all ranks and runs.
  ParticleWriter(ArchiveWriter& archive, hsize_t particles, hsize_t bond_ends);

  /// The particles are in id order across the ranks, and the bond ends in order of their particle.
  void append(const ParticleShare& share);
  void finish();

 private:
  struct Rows {
    hsize_t total;
    hsize_t taken = 0;
  };
  hdf5::Slab take(Rows& rows, std::size_t count) const;

  ArchiveWriter& archive_;
  Rows particles_;
  Rows bond_ends_;
  std::vector<ArchiveArray> arrays_;  ///< The particles' columns, their bond counts, the bond ends.
};

/// Gives each rank an equal share, in that same order. Collective.
ParticleShare read_particles(const ArchiveReader& archive);

}  // namespace seston
