// Bad cases are refused, and runs that blow up stop, on every rank and with the cause.
#include <gmock/gmock.h>

#include "src/config/summary.hpp"
#include "src/engine/engine.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const std::string solution = fluid_text + chains_text;
const Overrides box{box_of({12, 12, 18})};

std::string refusal(const Overrides& overrides, const std::string& text = solution) {
  return message_of<InputError>([&] { Rig(text, box + overrides); });
}

std::string failure(const Overrides& overrides, const std::string& text = solution) {
  return message_of<RunError>([&] { Rig(text, box + overrides)->advance(3000); });
}

TEST(Refusal, BoxAndLattice) {
  EXPECT_THAT(refusal({"box.size=[8.4,8.4,9]"}),
              ContainsRegex("case.toml:2: fluid.spacing: .* z, 9, is not a multiple.*9.1"));
  EXPECT_THAT(refusal({"fluid.cells=[12,12,12]"}), HasSubstr("cells must be cubes"));
  EXPECT_THAT(refusal({"box.size=[7e6,7,7]"}), HasSubstr("too large"));
  EXPECT_THAT(refusal({box_of({2, 12, 18}), "pairs={}", "bonds.spine.r_max=0.69",
                       "bonds.spring.length=0.6"}),
              ContainsRegex("at least 3 cells.*fluid.stencil = 2"));
  EXPECT_THAT(refusal({"pairs.mixed.cutoff=4.3"}), ContainsRegex("pairs.mixed: .*two images"));
}

TEST(Refusal, UnstableParameters) {
  EXPECT_THAT(refusal({"run.kT=100"}), ContainsRegex("run.kT: .*unstable.*dt of at most"));
  EXPECT_THAT(refusal({"fluid.kinematic_viscosity=1e-6"}), HasSubstr("fluid.kinematic_viscosity"));
  EXPECT_THAT(refusal({"fluid.dynamic_viscosity=1e6"}), HasSubstr("fluid.dynamic_viscosity"));
  EXPECT_EQ(refusal({"run.kT=100", "run.tolerance=0.03"}, fluid_text), "no error");
  EXPECT_THAT(refusal({"fluid.initial_velocity=[90,0,0]"}), HasSubstr("Mach"));
  EXPECT_THAT(refusal({"types.ion.mass=1e15"}), HasSubstr("types.ion.mass"));
  EXPECT_THAT(refusal({"bonds.spring.k=1e6"}), ContainsRegex("run.dt: .*bonds.spring"));
  EXPECT_THAT(refusal({"run.dt=0.03"}, clock_text + chains_text),
              ContainsRegex("run.dt: .*bonds.spine"));
}

TEST(Refusal, NamesTheLargestRadiusWhichThenWorks) {
  const std::string message = refusal({"types.bead.radius=2"});
  ASSERT_THAT(message, ContainsRegex("types.bead.radius: .*largest possible"));
  const double largest = std::stod(message.substr(message.find("stencil is ") + 11));
  EXPECT_EQ(refusal({set("types.bead.radius", largest), "particles.long.count=1"}), "no error");
  EXPECT_THAT(refusal({set("types.bead.radius", 1.002 * largest)}), HasSubstr("out of reach"));
}

TEST(Refusal, TooLargeForMemory) {
  EXPECT_THAT(refusal({box_of({20000, 20000, 20000})}), HasSubstr("too large for memory"));
  EXPECT_THAT(
      refusal({"box.size=[1e4,1e4,1e4]", "particles.free.count=1e11"}, clock_text + chains_text),
      HasSubstr("too large for memory"));
}

TEST(Refusal, TooManyRanks) {
  const ResolvedCase resolved =
      resolve(parse_case(solution, "case.toml", {box_of({10, 10, 14})}), MPI_COMM_WORLD);
  EXPECT_THAT(summarize(resolved, 12, {}), HasSubstr("1 x 3 x 4"));
  EXPECT_THAT(message_of<InputError>([&] { summarize(resolved, 7, {}); }),
              ContainsRegex("too many ranks.*too thin.*Use 6 ranks"));
  EXPECT_THAT(message_of<InputError>([&] {
                summarize(resolved, 4, {.grid = Int3{4, 1, 1}});
              }),
              HasSubstr("along x"));
  EXPECT_THAT(message_of<InputError>([&] {
                summarize(resolved, 4, {.grid = Int3{2, 1, 1}});
              }),
              HasSubstr("multiply"));
}

TEST(Refusal, OverlapsAndNoRoom) {
  EXPECT_THAT(
      refusal({"particles.twins={kind='list', type='bead', positions=[[1,1,9],[1,1,9.001]]}"}),
      HasSubstr("particles 371 and 372 overlap"));
  EXPECT_THAT(
      refusal({"box.size=[2.1,2.1,12]", "particles.long.count=22"}, clock_text + chains_text),
      HasSubstr("no room"));
}

TEST(Refusal, ParticlesAndWalls) {
  const Overrides ball{"solids.ball={shape='sphere', center=[4,4,9], radius=2}"};
  const auto listed = [](const char* at) {
    return Overrides{fmt::format("particles.one={{kind='list', type='bead', positions=[{}]}}", at)};
  };
  EXPECT_THAT(refusal(ball + listed("[4,4,9.5]")),
              HasSubstr("particle 371 lies inside the wall \"ball\""));
  EXPECT_THAT(refusal(ball + listed("[4,4,11.1]")),
              ContainsRegex("particle 371 is only 0.1 from .*wall_distance"));
  EXPECT_THAT(refusal(Overrides{"box.periodic=[true,true,false]"} + listed("[4,4,-1]")),
              HasSubstr("beyond a closed face along z"));
  EXPECT_THAT(refusal(ball + Overrides{"particles.free.region=[[3,3,8],[5,5,10]]"}),
              HasSubstr("no place outside the walls"));
  EXPECT_THAT(refusal({"solids.dust={shape='sphere', center=[0.7,0.7,0.7], radius=0.01}"}),
              HasSubstr("solids.dust"));
}

TEST(BlowUp, MachNumber) {
  EXPECT_THAT(
      failure({set("fluid.force_density", Double3{force_density_of(0.01), 0, 0}), "run.kT=0"},
              fluid_text),
      ContainsRegex("^step 30: the fluid at node \\([0-9]+, [0-9]+, [0-9]+\\).*Mach"));
}

TEST(BlowUp, FlowThatWouldHeatTheFluid) {
  const Overrides thin{set("fluid.kinematic_viscosity", viscosity_of(0.002))};
  const Overrides fast{"fluid.initial_velocity=[17,0,0]"};
  EXPECT_THAT(refusal(thin + fast + Overrides{"fluid.collision=regularized"}, fluid_text),
              ContainsRegex("runs hot.*a dt of at most.*fluid.collision = \"trt\""));
  EXPECT_EQ(refusal(thin + fast + Overrides{"run.tolerance=0.006"}, fluid_text), "no error");
  EXPECT_THAT(
      failure(thin + Overrides{set("fluid.force_density", Double3{force_density_of(5e-5), 0, 0})},
              fluid_text),
      ContainsRegex("^step [0-9]{3}: the flow has reached a mean speed of .*runs hot"));
}

TEST(BlowUp, InletThatLeadsNowhere) {
  EXPECT_THAT(failure({"run.kT=0", "box.periodic=[false,true,true]", "faces.x_low.velocity=[1,0,0]",
                       "faces.x_high.pressure=0",
                       "solids.plug={shape='box', low=[4,-1,-1], high=[5,20,20]}"},
                      fluid_text),
              HasSubstr("each inlet leads to an outlet"));
}

TEST(BlowUp, NotANumber) {
  const Rig rig(fluid_text, box);
  if (rig->fluid_block().first == Int3{}) {
    // restore() would refuse it.
    const FluidSlab slab{
        .region = {{1, 2, 3}, {1, 1, 1}},
        .conserved = std::vector(group_bytes(Precision::single, conserved_group), std::byte{0xFF})};
    rig.engine().load_fluid(slab, rig.engine().model.units);
  }
  EXPECT_THAT(message_of<RunError>([&] { rig->advance(200); }),
              ContainsRegex("^step 1: the fluid at node \\([0-2], [1-3], [2-4]\\) is NaN"));
}

TEST(BlowUp, BrokenBond) {
  const std::string text = clock_text + bead_text + R"(
types.bullet = {mass = 1e4, friction = 0}
pairs.hit = {types = ["bead", "bullet"], potential = "wca", epsilon = 1, sigma = 0.1}
bonds.weak = {potential = "fene", k = 1e-3, r_max = 1}
particles.p = {kind = "chains", type = "bead", bond = "weak", count = 1, length = 2}
)";
  EXPECT_THAT(failure({"types.bead.friction=0"}, text),
              ContainsRegex("^step [0-9]+: the bond between particles 1 and 2 is broken"));
}

const std::string rocket =
    "types.rocket = {mass = 1, friction = 0, force = [0, 0, 1e3]}\n"
    "particles.p = {kind = 'list', type = 'rocket', positions = [[1, 1, 1]]}\n";

TEST(BlowUp, ParticleOutrunsItsHalo) {
  EXPECT_THAT(failure({}, fluid_text + rocket), HasSubstr("step 23: particle 1 outruns its halo"));
}

TEST(BlowUp, ImpulseOverflows) {
  EXPECT_THAT(
      failure({"types.rocket={mass=1e3, friction=1e6}", "particles.p.velocities=[[70,0,0]]"},
              fluid_text + rocket),
      ContainsRegex("^step 1: particle 1 .*overflows"));
}

TEST(BlowUp, HopelessCrowdingIsExplained) {
  EXPECT_THAT(refusal({"types.ion={mass=1e4, friction=2e6}", "particles.free.count=9000",
                       "particles.long.count=0"}),
              HasSubstr("too crowded for their friction"));
}

}  // namespace
}  // namespace seston::test
