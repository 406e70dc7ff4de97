// Shear, bodies, swimmers, angles and substeps give the same bits in any layout. Run this on 8
// ranks.
#include <random>

#include "support/cases.hpp"
#include "support/features.hpp"
#include "support/trial.hpp"

namespace seston::test {
namespace {

void expect_equal_on_grids(const Trial& run, std::initializer_list<Int3> grids) {
  const std::uint64_t expected = run.reference();
  for (const Int3& grid : grids) {
    Placement placement = test_placement();
    placement.grid = grid;
    EXPECT_EQ(run.digest(int(product(grid)), placement), expected)
        << grid.x << " x " << grid.y << " x " << grid.z;
  }
}

// The image slides by more than the box, and many beads cross the plane.
const Trial sheared{fluid_text + chains_text,
                    {box_of({21, 15, 12}), "shear.rate=2.9", "fluid.initial_velocity=[0,6,0]",
                     set("fluid.kinematic_viscosity", viscosity_of(0.15))},
                    161};

TEST(EqualBits, ShearSplitAlongEachAxis) {
  expect_equal_on_grids(
      sheared, {{1, 1, 1}, {2, 1, 1}, {4, 1, 1}, {1, 3, 1}, {1, 1, 2}, {2, 2, 2}, {3, 2, 1}});
}

TEST(EqualBits, ShearOfOtherFluids) {
  expect_equal_on_grids(with(sheared, {"shear.rate=-2.1", "fluid.collision=trt", "fluid.stencil=4",
                                       "fluid.precision=double", "types.bead.friction=900"}),
                        {{1, 1, 1}, {3, 2, 1}});
  expect_equal_on_grids(
      {fluid_text,
       {box_of({37, 4, 3}), "shear.rate=9", "shear.developed=true", "fluid.force_density=[1,0,2]"},
       301},
      {{1, 1, 1}, {7, 1, 1}, {2, 2, 2}});
}

TEST(EqualBits, ShearWithoutAFluid) {
  expect_equal_on_grids({clock_text + chains_text + stiff_text + swimmers_text,
                         {box_of({18, 13, 12}), "shear.rate=-1.3"},
                         401},
                        {{1, 1, 1}, {3, 1, 1}, {2, 2, 2}});
}

TEST(EqualBits, AnglesDrivesAndSubsteps) {
  const Trial run{fluid_text + chains_text + stiff_text,
                  {box_of({16, 17, 18}), "fluid.substeps=3"}};
  run.expect_equal_on({1, 3, 8});
  with(run, {"box.periodic=[true,false,true]"}).expect_equal_on({1, 4});
}

TEST(EqualBits, MorsePairsAndDihedrals) {
  const Trial run{fluid_text + twisted_text, {box_of({16, 17, 18})}};
  run.expect_equal_on({1, 3, 8});
  expect_equal_on_grids({clock_text + twisted_text, {box_of({18, 16, 12}), "shear.rate=-1.3"}, 401},
                        {{1, 1, 1}, {3, 1, 1}, {2, 2, 2}});
}

// Friction has pushed the nodes, and the fluid has not stepped yet.
TEST(EqualBits, TemperaturesBetweenTheStepsOfADrivenFluid) {
  const Trial run{
      fluid_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 90}",
      {box_of({16, 17, 18}), "fluid.substeps=4", "fluid.stencil=4", "run.kT=0.5",
       "fluid.force_density=[0.1,0,0]"},
      6};
  run.expect_equal_on({2, 8});
}

TEST(EqualBits, Swimmers) {
  const Trial run{fluid_text + swimmers_text, {box_of({16, 17, 18})}};
  run.expect_equal_on({1, 3, 8});
  with(run,
       {"box.periodic=[true,true,false]", "solids.ball={shape='sphere',center=[5,6,6],radius=2}"})
      .expect_equal_on({1, 8});
}

TEST(EqualBits, SpheresThatSpanRanks) {
  const Trial run{fluid_text + chains_text + spheres_text, {box_of({19, 20, 21})}};
  run.expect_equal_on({1, 3, 8});
  with(run, {"box.periodic=[true,false,true]", "run.kT=0",
             set("fluid.kinematic_viscosity", viscosity_of(0.02))})
      .expect_equal_on({1, 6});
}

TEST(EqualBits, SpheresThatTouchThroughTheirDefaultContacts) {
  const Trial run{fluid_text + chains_text + R"(
types.shell = {trap_stiffness = 900, trap_center = [1, 0, 2], force = [0, 90, 0]}
particles.balls = {kind = "spheres", type = "shell", radius = 1.5, count = 14}
)",
                  {box_of({19, 20, 21}), "shear.rate=2.9", "shear.developed=true",
                   set("fluid.kinematic_viscosity", viscosity_of(0.02))},
                  41};
  expect_equal_on_grids(run, {{3, 1, 1}, {1, 2, 2}});
}

TEST(EqualBits, EverythingInShearOnRandomGrids) {
  std::mt19937 random(8);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const std::string text = fluid_text + chains_text + stiff_text + spheres_text + swimmers_text;
  for (int trial = 0; trial < 5; ++trial) {
    Placement placement = test_placement();
    Int3 grid{};
    do grid = {pick(1, 3), pick(1, 3), pick(1, 3)};
    while (product(grid) > 8);
    placement.grid = grid;
    placement.self_exchange = {pick(0, 2) == 0, false, pick(0, 2) == 0};
    placement.skin = 0.1 * pick(1, 12);
    const Trial run{
        text,
        {box_of({pick(21, 24), pick(18, 20), pick(18, 20)}), set("fluid.stencil", pick(2, 4)),
         set("run.seed", trial), set("fluid.substeps", pick(1, 2)),
         set("shear.rate", trial % 2 == 0 ? 1.1 : -1.1), "fluid.initial_velocity=[0,4,0]",
         set("fluid.kinematic_viscosity", viscosity_of(0.08))},
        81};
    EXPECT_EQ(run.digest(int(product(grid)), placement), run.reference()) << "trial " << trial;
  }
}

TEST(EqualBits, BoxesAsThinAsTheStencil) {
  const Trial beads{
      fluid_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 90}",
      {"fluid.stencil=2", box_of({16, 14, 2})}};
  expect_equal_on_grids(beads, {{2, 2, 1}});
  expect_equal_on_grids(with(beads, {"fluid.stencil=3", box_of({16, 14, 3}), "shear.rate=0.9"}),
                        {{2, 2, 1}});
  expect_equal_on_grids({fluid_text + swimmers_text, {"fluid.stencil=2", box_of({20, 4, 20})}},
                        {{2, 1, 2}});
}

}  // namespace
}  // namespace seston::test
