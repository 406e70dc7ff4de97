// Traps, swimmers, spheres, shear, angles and the further pair potentials in a case file.
#include <gmock/gmock.h>

#include "io/case/case_file.hpp"
#include "io/refusal.hpp"

namespace seston {
namespace {

using testing::ElementsAre;

constexpr std::string_view mixture = R"(
run = {dt = 0.01, steps = 1}
box.size = [16, 16, 16]
fluid = {spacing = 1, density = 1, kinematic_viscosity = 1, substeps = 4}
shear.rate = -0.01
types.post = {friction = 1, fixed = true}
types.probe = {friction = 1, trap_stiffness = 2, trap_center = [1, 2, 3], trap_velocity = [4, 0, 0]}
types.shaken = {friction = 1, oscillating_force = [0, 1, 0], oscillation_period = 7}
types.swimmer = {radius = 0.3, thrust = 2, dipole_length = -1.5, rotational_diffusion = 0}
types.shell = {}
bonds.link = {potential = "harmonic", k = 1, length = 1}
angles.bend = {potential = "harmonic", k = 5, angle = 120}
angles.stiff = {potential = "cosine", k = 6}
[pairs.screened]
types = ["shell", "shell"]
potential = "yukawa"
prefactor = -3
screening_length = 0.5
cutoff = 2
[pairs.measured]
types = ["post", "probe"]
potential = "table"
distances = [0.5, 1, 1.5, 2]
energies = [9, -1, 0.25, 0]
[particles]
rods = {kind = "chains", type = "shaken", bond = "link", angle = "stiff", count = 2, length = 5}
cells = {kind = "list", type = "swimmer", positions = [[1, 1, 1]], orientations = [[0, 0, 2]]}
balls = {kind = "spheres", type = "shell", radius = 2.5, count = 3, torque = [0, 0, 1], beads = 42}
file = {kind = "lammps", file = "a.data", rigid = true}
)";

Case parse(const std::vector<std::string>& overrides = {}) {
  return parse_case(mixture, "mixture.toml", overrides);
}

void expect_mixture(const Case& settings) {
  EXPECT_EQ(settings.fluid.value_or(FluidSettings{}).substeps, 4);
  EXPECT_EQ(settings.shear.value_or(ShearSettings{}).rate, -0.01);
  ASSERT_EQ(settings.types.size(), 5U);
  EXPECT_TRUE(settings.types[0].fixed);
  EXPECT_FALSE(settings.types[0].trap_stiffness);
  EXPECT_EQ(settings.types[1].trap_stiffness, (Double3{2, 2, 2}));
  EXPECT_EQ(settings.types[1].trap_center, (Double3{1, 2, 3}));
  EXPECT_EQ(settings.types[1].trap_velocity.x, 4);
  EXPECT_EQ(settings.types[2].oscillating_force.y, 1);
  EXPECT_EQ(settings.types[2].oscillation_period, 7);
  EXPECT_EQ(settings.types[3].thrust, 2);
  EXPECT_EQ(settings.types[3].dipole_length, -1.5);
  EXPECT_EQ(settings.types[3].rotational_diffusion, 0);
  EXPECT_FALSE(settings.types[4].friction);
  EXPECT_EQ(std::get<YukawaSettings>(settings.pairs.at(0).potential).prefactor, -3);
  EXPECT_THAT(std::get<TableSettings>(settings.pairs.at(1).potential).energies,
              ElementsAre(9, -1, 0.25, 0));
  EXPECT_EQ(std::get<HarmonicAngleSettings>(settings.angles.at(0).potential).angle, 120);
  EXPECT_EQ(std::get<CosineAngleSettings>(settings.angles.at(1).potential).k, 6);
  EXPECT_EQ(std::get<ChainSource>(settings.particles.at(0).kind).angle, "stiff");
  EXPECT_EQ(std::get<ListSource>(settings.particles.at(1).kind).orientations.at(0).z, 2);
  const auto& spheres = std::get<SphereSource>(settings.particles.at(2).kind);
  EXPECT_EQ(spheres.radius, 2.5);
  EXPECT_EQ(spheres.count, 3);
  EXPECT_EQ(spheres.beads, 42);
  EXPECT_EQ(spheres.torque.z, 1);
  EXPECT_TRUE(std::get<LammpsSource>(settings.particles.at(3).kind).rigid);
}

TEST(SoftMatterCase, GivesTheStatedValuesAndReadsBack) {
  expect_mixture(parse());
  expect_mixture(parse_case(to_toml(parse())));
  EXPECT_EQ(parse({"types.probe.trap_stiffness=[1,0,3]"}).types[1].trap_stiffness,
            (Double3{1, 0, 3}));
  EXPECT_NO_THROW(parse({"particles.balls.positions=[[-1,2,3]]", "types.shell.friction=2",
                         "pairs.screened.epsilon=1", "pairs.screened.sigma=1"}));
}

TEST(SoftMatterCase, NamesTheEntryOfATableThatDiffers) {
  const Difference found =
      physics_difference(parse(), parse({"pairs.measured.energies=[9,-1,0.2,0]"}))
          .value_or(Difference{});
  EXPECT_EQ(found.key, "pairs.measured.energies");
  EXPECT_EQ(found.stored, "0.25 as entry 3");
  EXPECT_EQ(found.given, "0.2 as entry 3");
  Case swapped = parse();
  std::swap(swapped.angles[0], swapped.angles[1]);
  EXPECT_EQ(physics_difference(parse(), swapped).value_or(Difference{}).key, "angles");
}

TEST(SoftMatterCase, RefusesBadValues) {
  const std::vector<std::array<const char*, 2>> mistakes{
      {"fluid.substeps=1001", "must be from 1 to 1000"},
      {"types.probe.trap_stiffness=-1", "must be 0 or more"},
      {"types.probe.trap_stiffness=[1,2]", "three numbers"},
      {"types.shaken.trap_stiffness=1", "types.shaken.trap_center: is missing"},
      {"types.shaken.trap_center=[1,0,0]", "trap_center: needs trap_stiffness"},
      {"types.shaken.trap_velocity=[1,0,0]", "trap_velocity: needs trap_stiffness"},
      {"types.probe.oscillating_force=[1,0,0]", "needs oscillation_period"},
      {"types.swimmer.dipole_length=0", "needs a dipole_length"},
      {"types.swimmer.rotational_diffusion=-1", "must be 0 or more"},
      {"types.post.force=[1,0,0]", "force: a fixed type"},
      {"types.probe.fixed=true", "trap_stiffness: a fixed type"},
      {"types.shaken.fixed=true", "oscillating_force: a fixed type"},
      {"types.swimmer.fixed=true", "thrust: a fixed type"},
      {"types.shell.fixed=true", "fixed: does not go with the beads of spheres"},
      {"particles.rods.type=shell", "friction"},
      {"particles.balls.beads=11", "must be 12 or more"},
      {"particles.balls.count=-1", "must be 0 or more"},
      {"particles.balls.count=1e14", "too many"},
      {"particles.rods.angle=stif", "no [angles.stif]"},
      {"particles.cells.orientations=[[0,0,0]]", "entry 1 cannot be zero"},
      {"particles.cells.orientations=[[0,0,1],[0,0,1]]", "there are 2 for 1 positions"},
      {"angles.bend.angle=181", "from 0 to 180"},
      {"pairs.screened.sigma=1", "give both, or neither"},
      {"pairs.measured.distances=[1,2,3]", "needs 4 or more, not 3"},
      {"pairs.measured.distances=[-1,1,2,3]", "0 or more"},
      {"pairs.measured.distances=[1,2,2,3]", "entry 3 is 2 after 2"},
      {"pairs.measured.energies=[1,2,3]", "there are 3 for 4 distances"},
      {"pairs.measured.energies=[1,2,3,nan]", "must be finite"},
      {"box.periodic=[true,false,true]", "periodic along every axis"},
      {"solids.s={shape='sphere',center=[1,1,1],radius=1}", "shear: does not go with solids"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse({mistake[0]}); }, is_refused_with(mistake[1])) << mistake[0];
  }
  const auto wide_core = [] { parse({"pairs.screened.epsilon=1", "pairs.screened.sigma=1.9"}); };
  EXPECT_THAT(wide_core, is_refused_with("inside the core"));
  Case dry = parse();
  dry.fluid.reset();
  EXPECT_THAT([&] { validate(dry); }, is_refused_with("spheres need a [fluid]"));
}

}  // namespace
}  // namespace seston
