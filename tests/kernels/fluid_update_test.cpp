// The fluid's kernel on a block that lies far into a huge box.
#include <gtest/gtest.h>

#include <cstdlib>

#include "kernels/fluid/node_store.hpp"
#include "kernels/fluid/update.hpp"

namespace seston {
namespace {

// The block's node numbers pass 2^32 in the middle of a row.
TEST(FluidUpdate, KeysItsNoiseOnAllBitsOfTheNodeNumber) {
  const char* const wanted = std::getenv("SESTON_TEST_DEVICE");
  const auto device =
      wanted != nullptr && std::string(wanted) == "gpu" ? make_gpu_device(0) : make_cpu_device();
  const Lattice lattice({3000, 3000, 3000}, {{2280, 653, 475}, {40, 5, 5}}, {1, 1, 1});
  ASSERT_EQ(lattice.number({16, 2, 2}), std::uint64_t{1} << 32);

  const NodeStore source(*device, lattice, {Precision::single, false});
  const NodeStore target(*device, lattice, {Precision::single, false});
  using Update = FluidUpdate<SingleFormat, true, false>;
  const Update update{.source = source.arrays<SingleFormat>(),
                      .target = target.arrays<SingleFormat>(),
                      .lattice = lattice,
                      .collision = {{0.05, 0.1, false}, 1e-4},
                      .random = {7, Purpose::fluid_noise, 3},
                      .force = {},
                      .step = 0,
                      .flags = {},
                      .link_masks = nullptr};
  update_fluid(*device, fluid_columns<Update>(*device, {{}, lattice.block.size}, false).front(),
               update);
  std::vector<Conserved<float>> nodes(lattice.stored_count());
  device->copy(nodes.data(), target.conserved<float>(), nodes.size() * sizeof(nodes[0]),
               Stream::compute);
  device->wait();

  const Region own{{}, lattice.block.size};
  for (Index n = 0; n < own.volume(); ++n) {
    double excess = 0;
    for (int v = 0; v < velocity_count; ++v) {
      const std::uint64_t from = lattice.number(own.node(n) - direction_of(v));
      excess += collide<false>(Moments<float>{}, update.collision,
                               NodeNoise<float>{update.random(from), 1})[v];
    }
    ASSERT_NEAR(nodes[lattice.index(own.node(n))].excess, excess, 1e-7) << "node " << n;
  }
}

}  // namespace
}  // namespace seston
