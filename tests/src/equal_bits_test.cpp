// The state has the same bits however the run is laid out. Run this on 8 ranks.
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <random>

#include "decomposition/communicator.hpp"
#include "io/scratch_folder.hpp"
#include "src/config/model.hpp"
#include "src/engine/engine.hpp"
#include "support/cases.hpp"
#include "support/trial.hpp"

namespace seston::test {
namespace {

const Trial solution{fluid_text + chains_text,
                     {box_of({13, 17, 37}), "fluid.force_density=[0.4,0,-0.2]"}};

TEST(EqualBits, DigestNoticesAChange) {
  EXPECT_NE(solution.reference(), with(solution, {"run.seed=12"}).reference());
}

TEST(EqualBits, SolutionOnAnyRankCount) { solution.expect_equal_on({1, 2, 3, 5, 7, 8}); }

TEST(EqualBits, EachStencilAndPrecision) {
  with(solution, {"fluid.stencil=2", "fluid.precision=single"}).expect_equal_on({1, 6});
  with(solution, {"fluid.stencil=4", "fluid.precision=double"}).expect_equal_on({1, 7});
  with(solution, {"fluid.stencil=4", "run.kT=0"}).expect_equal_on({1, 4});
  with(solution, {"run.kT=0", "fluid.precision=mixed"}).expect_equal_on({1, 3});
}

TEST(EqualBits, ParticlesSavedInRunsComeOnceAndInOrder) {
  const Rig rig(solution.text, solution.overrides);
  rig->advance(solution.steps);
  const auto rows_of = [&](std::size_t most) {
    std::uint64_t digest = 0;
    std::uint64_t rows = 0;
    const auto add = [&](const auto& items, std::uint64_t& taken, const auto& key) {
      std::uint64_t row = taken + Communicator::world().sum_before(items.size());
      for (const auto& item : items) digest += ++row * key(item);
      taken += Communicator::world().sum(items.size());
    };
    std::uint64_t ends = 0;
    rig.engine().save_particles(most, [&](const LocalSnapshot& share) {
      EXPECT_LE(share.particles.size(), most);
      add(share.particles, rows, [](const ParticleState& one) { return one.id + one.position.x; });
      add(share.groups[bond_kind], ends,
          [](const GroupMember& end) { return end.particle << 20 | end.partner(); });
    });
    EXPECT_EQ(rows, rig.engine().model.particle_count);
    EXPECT_EQ(ends, rig.engine().count_particles().group_members[bond_kind]);
    return Communicator::world().sum(digest);
  };
  const std::uint64_t at_once = rows_of(1 << 20);
  EXPECT_EQ(rows_of(7), at_once);
  EXPECT_EQ(rows_of(40), at_once);
}

TEST(EqualBits, Langevin) {
  Trial{clock_text + chains_text, {box_of({9, 11, 17})}, 301}.expect_equal_on({1, 2, 3, 5, 8});
}

TEST(EqualBits, CrowdedFriction) {
  const Trial crowded = with(solution, {box_of({10, 11, 12}), "types.bead.friction=900"});
  EXPECT_GT(Rig(crowded.text, crowded.overrides)->snapshot().clock.coupling_iterations, 1);
  crowded.expect_equal_on({1, 2, 8});
}

TEST(EqualBits, FluidInWideAndInFlatBoxes) {
  Trial{fluid_text, {box_of({149, 35, 6})}, 5}.expect_equal_on({1, 2, 3});
  Trial{fluid_text, {box_of({1, 2, 9})}, 5}.expect_equal_on({1, 2, 8});
}

TEST(EqualBits, ParticlesInABoxOfSeveralTiles) {
  const Trial wide{
      fluid_text + chains_text, {box_of({67, 52, 50}), "particles.free.count=9000"}, 15};
  const std::uint64_t expected = wide.reference();
  for (const Int3 grid : {Int3{1, 1, 1}, Int3{1, 1, 2}, Int3{2, 1, 1}}) {
    Placement placement = test_placement();
    placement.grid = grid;
    placement.self_exchange = {true, true, true};
    EXPECT_EQ(wide.digest(int(product(grid)), placement), expected);
  }
}

TEST(EqualBits, RandomBoxesGridsAndSkins) {
  std::mt19937 random(5);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 8; ++trial) {
    Placement placement = test_placement();
    Int3 grid{};
    do grid = {pick(1, 4), pick(1, 4), pick(1, 4)};
    while (product(grid) > 8);
    Int3 cells{};
    for (int a = 0; a < 3; ++a) {
      cells[a] = std::max(5 * grid[a], 10) + pick(0, 3);  // blocks as thin as 5 cells
      placement.self_exchange[a] = pick(0, 3) == 0;
    }
    placement.grid = grid;
    placement.skin = 0.1 * pick(1, 12);
    const Trial run{fluid_text + chains_text,
                    {box_of(cells), set("fluid.stencil", pick(2, 4)), set("run.seed", trial),
                     set("fluid.initial_velocity", Double3{9, -11, 13})},
                    41};
    EXPECT_EQ(run.digest(int(product(grid)), placement), run.reference()) << "trial " << trial;
  }
}

// The solids are cut by every rank boundary, and one is far thinner than a cell.
const Trial confined{
    fluid_text + chains_text + R"(
solids.ball = {shape = "sphere", center = [0.3, 5.5, 6.4], radius = 2.1, angular_velocity = [0.3, 0.2, 0.5]}
solids.plate = {shape = "box", low = [3, 2, 2], high = [7, 9, 2.05]}
faces.z_high.velocity = [2, -1, 0]
)",
    {box_of({15, 16, 18}), "box.periodic=[true,true,false]", "fluid.force_density=[0.4,0,0]"}};

TEST(EqualBits, WallsWithEitherCollision) {
  confined.expect_equal_on({1, 2, 3, 8});
  with(confined, {"fluid.collision=regularized", "fluid.stencil=2"}).expect_equal_on({1, 6});
  with(confined, {"fluid.stencil=4", "run.kT=0", "types.bead.friction=900"})
      .expect_equal_on({1, 8});
  with(confined, {"fluid.precision=double", "fluid.collision=regularized"}).expect_equal_on({1, 4});
  with(solution, {"fluid.collision=trt", "fluid.precision=double"}).expect_equal_on({1, 2});
}

TEST(EqualBits, InletAndOutlet) {
  with(confined, {"box.periodic=[false,false,false]", "faces.y_low.velocity=[0,1.5,0]",
                  "faces.y_high.pressure=3", "solids.ball.center=[5,5.5,6.4]"})
      .expect_equal_on({1, 8});
}

TEST(EqualBits, WallsSetApartInALargeBlock) {
  for (const char* periodic : {"[false,true,true]", "[true,false,true]", "[true,true,false]"})
    Trial{fluid_text, {box_of({128, 90, 80}), std::string("box.periodic=") + periodic}, 3}
        .expect_equal_on({1, 4});
}

TEST(EqualBits, LangevinBetweenWalls) {
  Trial{clock_text + chains_text +
            "solids.pore = {shape = 'cylinder', center = [4, 4, 0], axis = [0, 0, 1], radius = "
            "3.8, invert = true}",
        {"box.size=[8,8,12]", "box.periodic=[true,false,false]"},
        301}
      .expect_equal_on({1, 3, 8});
}

TEST(EqualBits, LookingAtTheStateChangesNothing) {
  const std::uint64_t watched = on_ranks(3, [](const Communicator& some) {
    const Rig rig(solution.text, solution.overrides, test_placement(), some);
    for (const int steps : {1, 7, 13, 40}) {
      rig->particles();
      rig.digest();
      rig->advance(steps);
    }
    return rig.digest();
  });
  EXPECT_EQ(watched, solution.reference());
}

TEST(EqualBits, BeadsOnFacesEdgesAndCorners) {
  // A bead on, and a hair to either side of, each corner of the eight blocks and points between.
  std::string positions;
  for (const double hair : {-1e-13, 0.0, 1e-13}) {
    for (Index n = 0; n < 27; ++n) {
      const Int3 which = Region{{}, {3, 3, 3}}.node(n);
      const auto at = [&](int a) { return std::array{0.0, 6.0, 3.3}[which[a]] * spacing + hair; };
      positions += fmt::format("[{},{},{}],", at(0), at(1), at(2));
    }
  }
  const Trial run{fluid_text + bead_text +
                      "particles.p = {kind = 'list', type = 'bead', positions = [" + positions +
                      "]}",
                  {box_of({12, 12, 12}), "run.kT=0", "types.bead.force=[1e-3,2e-3,-3e-3]"},
                  20};
  run.expect_equal_on({1, 8});

  const Rig rig(run.text, run.overrides);
  rig->advance(20);
  EXPECT_NEAR(rig->observe().momentum.z / (81 * -3e-3 * 20 * dt), 1, 1e-6);
}

TEST(EqualBits, StretchedBondsAndAStar) {
  // Forty arms, far longer than their springs' rest length, reach into every block.
  const ScratchFolder folder;
  std::string atoms = "1 1 1 9.9 10.1 9.8\n";
  std::string bonds;
  for (int arm = 1; arm <= 40; ++arm) {
    atoms += fmt::format("{} 1 1 {} {} {}\n", 7 * arm, 10 + 4 * std::sin(arm),
                         10 + 4 * std::cos(3 * arm), 6 + 0.2 * arm);
    bonds += fmt::format("{} 1 1 {}\n", arm, 7 * arm);
  }
  const auto file = folder / "star.data";
  Communicator::world().collectively([&] {
    if (Communicator::world().rank() != 0) return;
    std::ofstream(file) << "star\n\n41 atoms\n40 bonds\n1 atom types\n1 bond types\n"
                        << "0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\n\nAtoms # bond\n\n"
                        << atoms << "\nBonds\n\n"
                        << bonds;
  });
  const std::string text = clock_text + R"(
types.1.friction = 3
bonds.1 = {potential = "harmonic", k = 40, length = 0.3}
particles.star.kind = "lammps"
)";
  Trial{text, {"particles.star.file='" + file.string() + "'"}, 200}.expect_equal_on({1, 3, 8});
}

TEST(EqualBits, ParticlesThatSkipWholeBlocks) {
  const Trial gas{R"(
run = {dt = 1, steps = 0, kT = 0.3, seed = 2}
box.size = [24, 24, 24]
types.a.friction = 0.001
types.b.friction = 0
particles.gas = {kind = "random", type = "a", count = 200}
particles.fast = {kind = "list", type = "b", positions = [[1, 1, 1], [9, 5, 7], [2, 3, 4]], velocities = [[5.9, 0, 0], [-5, 0, 3], [0, -5.5, 0]]}
)",
                  {},
                  20};
  for (const Trial& trial : {gas, with(gas, {"shear.rate=0.001"})}) {
    const std::uint64_t expected = trial.reference();
    for (const Int3 grid : {Int3{8, 1, 1}, Int3{1, 8, 1}, Int3{1, 4, 2}}) {
      Placement placement = test_placement();
      placement.grid = grid;
      EXPECT_EQ(trial.digest(8, placement), expected) << grid.x << grid.y << grid.z;
    }
  }
}

}  // namespace
}  // namespace seston::test
