// Checks that take too long for every build.
#include "support/flows.hpp"

namespace seston::test {
namespace {

TEST(Long, SphereArraysMatchZickAndHomsy) {
  const std::array<std::array<double, 2>, 6> table{{{0.027, 2.008},
                                                    {0.064, 2.810},
                                                    {0.125, 4.292},
                                                    {0.216, 7.442},
                                                    {0.343, 15.4},
                                                    {0.45, 28.1}}};
  for (const auto& [fraction, drag] : table) {
    const double ratio = sphere_array_drag(fraction, 12, 0.5) / drag;
    fmt::print("solid fraction {}: {:.4f} of the reference\n", fraction, ratio);
    EXPECT_NEAR(ratio, 1, 0.04);
  }
}

TEST(Long, NoBeadCrossesAThinWallInAMillionSteps) {
  const Rig rig(fluid_text + bead_text + R"(
pairs.beads = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
particles.gas = {kind = "random", type = "bead", count = 30, region = [[0, 0, 0], [4.2, 4.2, 2]]}
solids.plate = {shape = "box", low = [-1, -1, 2.1], high = [9, 9, 2.11]}
)",
                {box_of({6, 6, 6}), "box.periodic=[true,true,false]", "types.bead.force=[0,0,5]"});
  for (int look = 0; look < 100; ++look) {
    rig->advance(10'000);
    for (const Double3& position : rig.particles().position) ASSERT_NEAR(position.z, 1.05, 1.05);
  }
}

}  // namespace
}  // namespace seston::test
