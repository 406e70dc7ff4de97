// Reads and generates a case's particles. The result does not depend on the number of ranks.
#pragma once

#include "decomposition/communicator.hpp"
#include "src/config/model.hpp"

namespace seston {

/// This rank's part of the particles, in the engine's units. Generated ones may still overlap.
struct SourcedParticles {
  LocalSnapshot share;
  std::optional<Double3> bonded_file_box;  ///< Of a data file with bonds, before replication.

  struct IdRange {
    ParticleId first;
    ParticleId end;
  };
  std::vector<IdRange> generated;  ///< Of all ranks: the ids whose positions are random.

  /// The index of the range in `generated` that holds an id, or generated.size() if none does.
  std::size_t generator_of(ParticleId id) const {
    const auto holds = [id](IdRange range) { return id >= range.first && id < range.end; };
    return std::ranges::find_if(generated, holds) - generated.begin();
  }
  bool is_generated(ParticleId id) const { return generator_of(id) < generated.size(); }
};

/// Particles without given velocities are drawn at kT, with no momentum in total. Collective.
SourcedParticles gather_sources(const Case& settings, const Model& model,
                                const Communicator& ranks);

}  // namespace seston
