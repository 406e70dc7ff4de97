// Owns the lists that forces are summed over, and rebuilds them.
#pragma once

#include "kernels/particles/search.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

/// A rebuild is sort(), then the arrival of the ghosts, then search().
class ParticleLists {
 public:
  ParticleLists(Device& device, bool is_sheared)
      : is_sheared_(is_sheared),
        counters_(device, 1),
        ids_(device),
        ghost_cells_(device),
        groups_(device) {}

  void sort(ParticleStore& store, const CellGrid& grid);

  /// Waits for the device, and makes more room for neighbours if they need it.
  ListCounters search(ParticleStore& store, const CellGrid& grid, const ForceField& field,
                      float skin);

  const NeighbourGroup* groups() const { return groups_.data(); }

 private:
  IdTable find_partners(const ParticleStore& store);

  bool is_sheared_;
  Buffer<ListCounters> counters_;
  Buffer<Index> ids_;
  Buckets ghost_cells_;
  Buffer<NeighbourGroup> groups_;
};

}  // namespace seston
