// Copies parts of the fluid between the device and the host. Regions are in global nodes.
#pragma once

#include "kernels/fluid/node_store.hpp"
#include "seston/observables.hpp"
#include "src/config/model.hpp"

namespace seston {

void save_slab(const NodeStore& nodes, const Region& part, FluidSlab& slab);

/// The slab's moments are multiplied by `factor`, and brought to the store's precision.
void load_slab(NodeStore& nodes, const FluidSlab& slab, double factor);

FluidFrame read_frame(const NodeStore& nodes, const std::uint32_t* link_masks, const Region& part,
                      const Model& model);

}  // namespace seston
