// Owns the lists that forces are summed over, and rebuilds them.
#pragma once

#include "kernels/particles/search.hpp"
#include "kernels/particles/store.hpp"

namespace seston {

/// A rebuild is sort(), then the arrival of the ghosts, then search().
class ParticleLists {
 public:
  ParticleLists(Device& device, bool is_sheared) : device_(device), is_sheared_(is_sheared) {}

  void sort(ParticleStore& store, const CellGrid& grid);

  /// Waits for the device, and grows the neighbour list if it overflows.
  ListCounters search(ParticleStore& store, const CellGrid& grid, const ForceField& field,
                      float skin);

  const NeighbourGroup* groups() const { return groups_.data(); }

 private:
  IdTable find_partners(const ParticleStore& store);

  Device& device_;
  bool is_sheared_;
  Buffer<ListCounters> counters_{device_, 1};
  Buffer<Index> ids_{device_};
  Buckets ghost_cells_{device_};
  Buffer<NeighbourGroup> groups_{device_};
};

}  // namespace seston
