// Unused tables limit nothing, and the summary names what a user may not expect.
#include <gmock/gmock.h>

#include "src/config/summary.hpp"

#include "io/scratch_folder.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// What `seston check` prints: the summary, or the error.
std::string checked(const std::string& text, const Overrides& overrides) {
  try {
    return summarize(resolve(parse_case(text, "case.toml", overrides), MPI_COMM_WORLD), 1, {});
  } catch (const InputError& error) {
    return std::string("refused: ") + error.what();
  }
}

TEST(UnusedTables, AreNeverRefusedAndChangeNoBit) {
  const Overrides used{box_of({12, 12, 12}), "box.periodic=[true,true,false]",
                       "angles.bend={potential='cosine', k=3}", "particles.long.angle=bend"};
  const Overrides unused{
      "bonds.stiff={potential='harmonic', k=1e14, length=1}",
      "bonds.long={potential='fene', k=1, r_max=50}",
      "angles.stiff={potential='cosine', k=1e12}",
      "types.light={mass=1e-12, friction=1e9, wall_distance=1e-6, wall_epsilon=1e9}",
      "types.heavy={mass=1e20, friction=1}",
      "pairs.far={types=['bead','light'], potential='lj', epsilon=1e12, sigma=9, cutoff=99}",
      "particles.none={kind='chains',type='light',bond='stiff',angle='stiff',count=0,length=9}"};
  for (const std::string& medium : {fluid_text, clock_text}) {
    const Rig plain(medium + chains_text, used);
    const Rig cluttered(medium + chains_text, used + unused);
    for (const Rig* rig : {&plain, &cluttered}) (*rig)->advance(30);
    EXPECT_EQ(cluttered.digest(), plain.digest());
    EXPECT_THAT(
        checked(medium + chains_text, used + unused + Overrides{"particles.short.bond=stiff"}),
        ContainsRegex("^refused: .*bonds.stiff"));
  }
}

TEST(UnusedTables, ACaseWithoutBondsKeepsItsSoftWalls) {
  const std::string text = clock_text + bead_text + R"(
box = {size = [8, 8, 8], periodic = [true, true, false]}
particles.p = {kind = "random", type = "bead", count = 9}
)";
  ASSERT_THAT(checked(text, {}), HasSubstr("wall epsilon"));
  EXPECT_EQ(checked(text, {"bonds.stiff={potential='harmonic', k=1e14, length=1}"}),
            checked(text, {}));
}

TEST(RigidMolecules, LightBeadsMayTakeTheTimeStepOfTheirBody) {
  const ScratchFolder folder;
  const auto cubes = [&](int last_molecule) {
    std::string atoms;
    for (int n = 0; n < 270; ++n) {
      const int cube = n / 27;
      const Double3 at = Region{{}, {3, 3, 3}}.node(n % 27).as<double>() * 0.4 +
                         Double3{1.0 * cube, 3.0 * cube, 7.0 * cube};
      atoms += fmt::format("{} {} 1 {} {} {}\n", n + 1, n < 269 ? cube + 1 : last_molecule, at.x,
                           at.y, at.z);
    }
    put_contents(folder / "m.data",
                 "\n270 atoms\n1 atom types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n"
                 "Atoms # molecular\n" +
                     atoms);
    return fmt::format(R"(
run = {{dt = 0.006, steps = 0, kT = 1}}
fluid = {{spacing = 1, density = 1, kinematic_viscosity = 1}}
types.1 = {{mass = 0.005, friction = 0.1}}
particles.m = {{kind = "lammps", rigid = true, file = '{}'}}
)",
                       (folder / "m.data").string());
  };
  const Rig rig(cubes(10));
  std::vector<double> temperatures;
  for (int sample = 0; sample < 800; ++sample) {
    rig->advance(4);
    temperatures.push_back(rig->observe().particle_kT);
  }
  expect_one("kT", temperatures, 0.03);
  EXPECT_THAT(checked(cubes(0), {}), ContainsRegex("^refused: .*thermal motion"));
  EXPECT_THAT(checked(cubes(10), {"particles.m.rigid=false"}), HasSubstr("thermal motion"));
}

const std::string charged_dimer = R"(
run = {dt = 0.004, steps = 0}
box.size = [24, 24, 24]
types.m.friction = 1
pairs.mm = {types = ["m", "m"], potential = "yukawa", prefactor = 3, screening_length = 2.5, cutoff = 10, epsilon = 1.2, sigma = 0.9}
bonds.b = {potential = "kremer-grest", k = 30, r_max = 1.5, epsilon = 1.2, sigma = 0.9}
particles.p = {kind = "chains", type = "m", bond = "b", count = 1, length = 2}
)";

TEST(KeepPair, AddsTheYukawaEnergyAndCountsTheCoreOnce) {
  const Overrides keep{"bonds.b.keep_pair=true"};
  const Overrides no_core{"pairs.mm.epsilon=0", "pairs.mm.sigma=0"};
  for (const auto& [overrides, prefactor] :
       {std::pair(Overrides{}, 0.0), {keep, 3.0}, {keep + no_core, 3.0}}) {
    const Rig rig(charged_dimer, overrides);
    const ParticleFrame beads = rig.particles();
    const double r = std::sqrt(squared(beads.position[1] - beads.position[0]));
    ASSERT_LT(r, 1.0);
    const double fene = -15 * 2.25 * std::log(1 - r * r / 2.25);
    const double core = 1.2 * std::pow(2 * std::pow(0.9 / r, 6) - 1, 2);
    const double yukawa = prefactor * (std::exp(-r / 2.5) / r - std::exp(-4) / 10);
    const Observables seen = rig->observe();
    EXPECT_NEAR(seen.pair_energy + seen.bond_energy, fene + core + yukawa, 1e-4);
  }
  EXPECT_THAT(checked(charged_dimer, keep + Overrides{"pairs.mm.sigma=1"}),
              HasSubstr("bonds.b.keep_pair: would add two repulsive cores"));
}

TEST(Notes, NameAPairThatABondSwitchesOff) {
  const auto is_noted = HasSubstr("[bonds.b] switches [pairs.mm] off");
  EXPECT_THAT(checked(charged_dimer, {}), is_noted);
  EXPECT_THAT(checked(charged_dimer, {"pairs.mm.potential=lj", "pairs.mm.epsilon=1",
                                      "pairs.mm.sigma=0.9", "pairs.mm.cutoff=2.25"}),
              is_noted);
  for (const char* change :
       {"bonds.b.keep_pair=true", "pairs.mm.potential=wca", "particles.p.length=1"})
    EXPECT_THAT(checked(charged_dimer, {change}), ContainsRegex("^box.*GB a rank\n$")) << change;
}

TEST(Notes, NameTypesInUseThatHaveNoPair) {
  const std::string text = fluid_text + chains_text + "types.dye.friction = 2\ntypes.shell = {}";
  const Overrides all{box_of({12, 12, 12}), "particles.dye={kind='random', type='dye', count=5}",
                      "particles.balls={kind='spheres', type='shell', radius=1.5, count=1}"};
  EXPECT_THAT(checked(text, all),
              HasSubstr("pass through each other: bead and dye; ion and dye\n"));
  EXPECT_THAT(checked(text, all + Overrides{"particles.dye.count=0"}),
              testing::AllOf(HasSubstr("memory"), Not(HasSubstr("no pair"))));
}

TEST(Notes, NameSolidsUnderThreeCellsInRadius) {
  for (const char* shape : {"shape='sphere', center=[4,4,4]", "shape='spheres', porosity=0.7",
                            "shape='cylinder', center=[4,4,4], axis=[1,0,0]",
                            "shape='cylinder', center=[4,4,4], axis=[1,0,0], invert=true"}) {
    const auto with_radius = [&](double cells) {
      return checked(fluid_text, {box_of({12, 12, 12}), fmt::format("solids.s={{{}, radius={}}}",
                                                                    shape, cells * spacing)});
    };
    EXPECT_THAT(with_radius(2.9), HasSubstr("[solids.s] has a radius of only 2.9 cells"));
    EXPECT_THAT(with_radius(3), testing::EndsWith("GB a rank\n"));
  }
}

TEST(Voxels, AThirdValueNeedsAnExplicitSolidValue) {
  const ScratchFolder folder;
  const Overrides image{box_of({4, 4, 4}),
                        fmt::format("solids.s={{shape='voxels', dimensions=[2,2,1], file='{}'}}",
                                    (folder / "a.raw").string())};
  put_contents(folder / "a.raw", std::string{0, 1, 2, 0});
  EXPECT_THAT(checked(fluid_text, image),
              ContainsRegex("^refused: .*solids.s.solid_value: is needed.*the values 0, 1, 2"));
  EXPECT_THAT(
      checked(fluid_text, image + Overrides{"solids.s.solid_value=0", "solids.s.invert=true"}),
      HasSubstr("all but 0 are solid"));
  put_contents(folder / "a.raw", std::string{0, 1, 1, 0});
  EXPECT_THAT(checked(fluid_text, image), testing::EndsWith("GB a rank\n"));
}

TEST(FixedParticles, CannotBeGivenAVelocity) {
  const std::string text = clock_text + R"(
box.size = [8, 8, 8]
types.a = {friction = 2, fixed = true}
particles.p = {kind = "list", type = "a", positions = [[4, 4, 4], [5, 5, 5]]}
)";
  EXPECT_THAT(checked(text, {"particles.p.velocities=[[0,0,0],[1,0,0]]"}),
              ContainsRegex("^refused: .*particles.p.velocities: .*fixed"));
  EXPECT_THAT(checked(text, {"particles.p.velocities=[[0,0,0],[0,0,0]]"}), HasSubstr("memory"));
}

const std::string gas = clock_text + bead_text + R"(
box.size = [7, 7, 7]
pairs.p = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.7}
particles.p = {kind = "random", type = "bead", count = 1500}
)";

TEST(Room, AnOverfullBoxIsRefusedBeforeAnyParticleIsPlaced) {
  EXPECT_NO_THROW(Rig{gas});
  EXPECT_THAT(checked(gas, {"particles.p.count=30000"}), ContainsRegex("no room.*12.8 times"));
  const Overrides mixture{"types.b.friction=1", "particles.q={kind='random', type='b', count=1500}",
                          "pairs.q={types=['b','b'], potential='wca', epsilon=1.9, sigma=0.7}"};
  EXPECT_NO_THROW(Rig(gas, mixture));
  EXPECT_THAT(
      checked(
          gas,
          mixture +
              Overrides{"pairs.r={types=['b','bead'], potential='wca', epsilon=1.9, sigma=0.7}"}),
      HasSubstr("no room"));
  EXPECT_THAT(message_of<InputError>([&] {
                Rig(gas, {"solids.s={shape='sphere', center=[3,3,3], radius=1.5, invert=true}"});
              }),
              HasSubstr("as many as can be pushed apart"));
}

TEST(Room, SpheresAreRefusedJustAboveWhatRandomPlacesReach) {
  const std::string text = fluid_text + R"(
types.shell = {}
particles.s = {kind = "spheres", type = "shell", radius = 1.4, count = 590}
)";
  const Overrides box{box_of({32, 32, 32})};
  EXPECT_NO_THROW(Rig(text, box));
  EXPECT_THAT(checked(text, box + Overrides{"particles.s.count=620"}),
              HasSubstr("no room for 620 spheres: at most 616"));
}

TEST(Table, AHardCoreDoesNotCoarsenTheForcesOutsideIt) {
  const Rig rig(clock_text + R"(
box.size = [9, 9, 9]
types.bead = {mass = 0.9, friction = 0}
particles.p = {kind = "list", type = "bead", positions = [[1, 1, 1], [2.5, 1, 1]], velocities = [[0, 0, 0], [0, 0, 0]]}
pairs.p = {types = ["bead", "bead"], potential = "table", distances = [0.6, 0.65, 0.7, 0.9, 1, 1.2, 1.4, 1.6, 1.8, 2], energies = [1e18, 1e17, 4, 2, 1, 0.8, 0.6, 0.4, 0.2, 0]}
)");
  rig->advance(10);
  expect_one("speed", rig.particles().velocity[1].x * 0.9 / (10 * dt), 1e-4);
}

}  // namespace
}  // namespace seston::test
