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
  ParticleWriter(ArchiveWriter& archive, const ParticleCounts& counts);

  /// The particles are in id order across the ranks, and their groups in the same order.
  /// The bodies come in one of the calls, on every rank.
  void append(const LocalSnapshot& share);
  void finish();

 private:
  hdf5::Slab take(std::int64_t& taken, std::size_t count) const;

  ArchiveWriter& archive_;
  ParticleCounts counts_;
  ParticleCounts taken_;
  /// The particles' columns, and then the counts and the members of each bonded kind.
  std::vector<ArchiveArray> arrays_;
};

/// Gives each rank an equal share, in that same order, and all bodies. Collective.
LocalSnapshot read_particles(const ArchiveReader& archive);

}  // namespace seston
