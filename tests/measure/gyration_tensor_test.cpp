// The chains' gyration tensor. Run this on 3 ranks.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

const Overrides wanted{"output={chain_sizes=true,observables=['gyration_tensor']}"};

// The chain wraps around the box, and the second bead is three times as heavy as the first.
TEST(GyrationTensor, OfADimerIsItsBondSquaredTimesTheMassFractions) {
  const Rig rig(clock_text + R"(
box.size = [9, 10, 11]
types.light = {mass = 1, friction = 1}
types.heavy = {mass = 3, friction = 1}
bonds.spring = {potential = "harmonic", k = 60, length = 0.7}
particles.dimer = {kind = "chains", type = "light", bond = "spring", count = 1, length = 2}
particles.free = {kind = "list", type = "heavy", positions = [[4, 4, 4]]}
)",
                wanted);
  Snapshot state = rig->snapshot(0);
  if (!state.particles.empty()) {
    Int3 ignored{};
    state.particles[0].position = rig->to_fixed_point({8.9, 0.1, 5}, ignored);
    state.particles[1].position = rig->to_fixed_point({0.2, 9.7, 5.5}, ignored);
    state.particles[1].type = 1;
  }
  rig->restore(state);
  const NamedValues seen = rig->observe().columns;
  const Double3 bond{0.3, -0.4, 0.5};
  for (const std::string axes : {"xx", "yy", "zz", "xy", "yz", "zx"}) {
    EXPECT_NEAR(seen["chain_gyration_" + axes],
                3.0 / 16 * bond[axes[0] - 'x'] * bond[axes[1] - 'x'], 1e-12);
  }
}

// Overdamped Hookean dumbbells have <x y> = Wi kT/k and <x x> = (1 + 2 Wi^2) kT/k, where Wi is the
// rate times friction / 4 k. Some of them lie across the Lees-Edwards boundary.
TEST(GyrationTensor, OfDumbbellsInShearFollowsTheory) {
  constexpr double k = 11;
  constexpr double friction = 9;
  constexpr double rate = 4;
  on_ranks(1, [&](const Communicator& alone) {
    const Rig rig(clock_text + fmt::format(R"(
box.size = [40, 14, 12]
shear.rate = {}
types.bead = {{mass = 0.02, friction = {}}}
bonds.spring = {{potential = "harmonic", k = {}, length = 0}}
particles.dimers = {{kind = "chains", type = "bead", bond = "spring", count = 1000, length = 2}}
)",
                                           rate, friction, k),
                  wanted, test_placement(), alone);
    rig->advance(400);
    constexpr int samples = 40;
    Double3 mean{};
    for (int sample = 0; sample < samples; ++sample) {
      rig->advance(50);
      const NamedValues seen = rig->observe().columns;
      mean +=
          Double3{seen["chain_gyration_xx"], seen["chain_gyration_yy"], seen["chain_gyration_xy"]} *
          (4 * k / kT / samples);
      EXPECT_NEAR(seen["chain_gyration_xx"] + seen["chain_gyration_yy"] + seen["chain_gyration_zz"],
                  seen["chain_rg2"], 1e-12);
    }
    constexpr double weissenberg = rate * friction / (4 * k);
    EXPECT_NEAR(mean.x / (1 + 2 * weissenberg * weissenberg), 1, 0.06);
    EXPECT_NEAR(mean.y, 1, 0.04);
    EXPECT_NEAR(mean.z / weissenberg, 1, 0.06);
    return 0;
  });
}

TEST(GyrationTensor, HasEqualBitsOnAnyRanksAndIsOptIn) {
  const std::string text = fluid_text + chains_text;
  const Overrides sheared{box_of({21, 15, 12}), "shear.rate=2.9",
                          set("fluid.kinematic_viscosity", viscosity_of(0.15))};
  const auto bits = [&](int count) {
    return on_ranks(count, [&](const Communicator& ranks) {
      const Rig rig(text, sheared, test_placement(), ranks);
      rig->advance(40);
      const std::size_t without = rig->observe().columns.names.size();
      rig->set({"output.observables=['gyration_tensor']"});
      const NamedValues seen = rig->observe().columns;
      EXPECT_EQ(seen.names.size(), without + 6);
      EXPECT_EQ(seen.names[without], "chain_gyration_xx");
      return std::hash<std::string>{}(fmt::format("{}", fmt::join(seen.values, ",")));
    });
  };
  const std::uint64_t expected = bits(1);
  EXPECT_EQ(bits(2), expected);
  EXPECT_EQ(bits(3), expected);
}

}  // namespace
}  // namespace seston::test
