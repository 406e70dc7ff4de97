// What keeps spheres apart, particles out of them and both off the walls, and what that must not
// depend on.
#include <gmock/gmock.h>

#include <numbers>
#include <random>
#include <regex>

#include "src/config/model.hpp"
#include "src/engine/engine.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

using testing::HasSubstr;

constexpr double radius = 3 * spacing;

std::string spheres(std::string_view name, std::string_view places) {
  return fmt::format("particles.{0}={{kind='spheres', type='{0}', radius={1}, {2}}}", name, radius,
                     places);
}
std::string sphere_at(std::string_view name, const Double3& cells) {
  const Double3 at = cells * spacing;
  return spheres(name, fmt::format("positions=[[{},{},{}]]", at.x, at.y, at.z));
}
const Overrides ball{"types.ball={}", sphere_at("ball", {6, 6, 6}), box_of({12, 12, 12})};
const Overrides two_spheres{box_of({16, 8, 8}), "run.kT=0", sphere_at("left", {4.8, 4, 4}),
                            sphere_at("right", {11.2, 4, 4})};

ResolvedCase resolved(const std::string& text, const Overrides& overrides) {
  return resolve(parse_case(text, "case.toml", overrides), MPI_COMM_WORLD);
}

/// Between the nearest images, which a shear has slid.
double distance(const Rig& rig, const Double3& one, const Double3& other) {
  const Double3 box = *rig.settings().box.size;
  Double3 way = one - other;
  way.x -= std::round(way.y / box.y) * box.x *
           double(rig.engine().lees_edwards.at(rig->step()).ticks) / double{box_ticks};
  for (int a = 0; a < 3; ++a)
    if (rig.settings().box.periodic[a]) way[a] = std::remainder(way[a], box[a]);
  return std::sqrt(squared(way));
}

/// From the centres of the spheres to the particles of the first type, and to each other.
struct Closest {
  double particle = INFINITY;
  double sphere = INFINITY;

  Closest(const Rig& rig, int samples, int interval) {
    for (int sample = 0; sample <= samples; ++sample) {
      if (sample > 0) rig->advance(interval);
      const std::vector<Double3> centres = rig->bodies().position;
      const ParticleFrame beads = rig->particles();
      for (std::size_t k = 0; k < centres.size(); ++k) {
        for (std::size_t other = 0; other < k; ++other)
          sphere = std::min(sphere, distance(rig, centres[k], centres[other]));
        for (std::size_t i = 0; i < beads.id.size(); ++i)
          if (beads.type[i] == 0)
            particle = std::min(particle, distance(rig, centres[k], beads.position[i]));
      }
    }
  }
};

/// Spheres, beads and walls with random drives, each of which is there in half of the cases.
/// Lengths, times and masses are multiplied by those of `unit`.
struct RandomCase {
  int seed;
  Units unit{};
  double dt_factor = 1;
  double more_kT = 0;
  double more_drive = 0;

  std::string text() const {
    std::mt19937 random(seed);
    const auto draw = [&](double most) {
      const double value = most * std::pow(10, std::uniform_real_distribution(-4.0, 0.0)(random));
      return random() % 2 == 0 ? value : 0;
    };
    const double length = unit.length;
    const double stiffness = unit.force() / length;
    const double temperature = (draw(2) + more_kT) * unit.energy();
    std::string text = fmt::format("run = {{dt = {}, steps = 0, kT = {}}}\n",
                                   dt * dt_factor * unit.time, temperature);
    text += fmt::format("box = {{size = [{0}, {0}, {0}], periodic = [true, true, false]}}\n",
                        14 * length);
    const double force = (draw(20) + more_drive) * unit.force();
    text += fmt::format("types.bead = {{mass = {}, force = [0, 0, {}], ", 0.9 * unit.mass, force);
    const std::string beads = "particles.beads = {kind = 'random', type = 'bead', count = 9}\n";
    const double friction = 30 * unit.mass / unit.time;
    if (seed % 4 == 0) return text + fmt::format("friction = {}}}\n", friction) + beads;

    text += (seed % 2 == 0 ? fmt::format("friction = {}}}\n", friction)
                           : fmt::format("radius = {}}}\n", 0.2 * length)) +
            beads;
    const double drive = (draw(3) + more_drive) * unit.force() / std::pow(length, 3);
    text += fmt::format(
        "fluid = {{spacing = {}, density = {}, kinematic_viscosity = {}, force_density = [{}, 0, "
        "0]}}\n",
        spacing * length, density * unit.mass / std::pow(length, 3), 25 * length * unit.velocity(),
        drive);
    text += fmt::format("faces.z_low.velocity = [{}, 0, 0]\n",
                        (draw(5) + more_drive) * unit.velocity());
    text += fmt::format("types.ball = {{trap_center = [0, 0, 0], trap_stiffness = {}, ",
                        draw(500) * stiffness);
    text += fmt::format("trap_velocity = [{}, 0, 0]}}\n", draw(1) * unit.velocity());
    return text + fmt::format(
                      "particles.ball = {{kind = 'spheres', type = 'ball', count = 3, radius = {}, "
                      "force = [0, 0, {}]}}\n",
                      radius * length, draw(3000) * unit.force());
  }

  std::vector<double> defaults() const {
    const Case settings = resolved(text(), {}).settings;
    std::vector<double> values;
    for (const ParticleType& type : settings.types) {
      values.insert(values.end(), {*type.wall_distance / unit.length,
                                   *type.wall_epsilon / unit.energy(), *type.mass / unit.mass});
    }
    return values;
  }
};

TEST(Contacts, DefaultsDependOnNeitherTheStepNorTheUnitsAndDoNotJump) {
  for (int seed = 0; seed < 12; ++seed) {
    const std::vector<double> expected = RandomCase{seed}.defaults();
    const auto expect_same = [&](const RandomCase& changed, const char* what) {
      const std::vector<double> found = changed.defaults();
      for (std::size_t k = 0; k < found.size(); ++k)
        EXPECT_NEAR(found[k] / expected[k], 1, 1e-6) << what << ", value " << k << " of\n"
                                                     << changed.text();
    };
    expect_same({.seed = seed, .dt_factor = 0.01}, "dt");
    expect_same({.seed = seed, .unit = {3e-7, 2e-6, 5e-17}}, "units");
    expect_same({.seed = seed, .more_kT = 1e-13, .more_drive = 1e-13}, "from zero");
  }
}

TEST(Contacts, TheDefaultsOfATabulatedPairDoNotJumpAsKTPassesItsPoints) {
  const std::string text = clock_text + R"(
types.bead = {mass = 90, friction = 30}
box = {size = [9, 9, 9], periodic = [true, true, false]}
pairs.soft = {types = ["bead", "bead"], potential = "table", distances = [0.1, 0.4, 0.7, 1, 1.3], energies = [9, 4, 1, 0.2, 0]}
particles.gas = {kind = "random", type = "bead", count = 9}
)";
  for (const double energy : {0.0, 0.2, 1.0, 4.0, 9.0}) {
    const ParticleType below =
        resolved(text, {set("run.kT", energy * (1 - 1e-9))}).settings.types[0];
    const ParticleType above = resolved(text, {set("run.kT", energy + 1e-9)}).settings.types[0];
    EXPECT_NEAR(above.wall_distance.value(), below.wall_distance.value(), 1e-6) << energy;
    EXPECT_NEAR(above.wall_epsilon.value(), below.wall_epsilon.value(), 1e-6) << energy;
  }
}

TEST(Contacts, SpheresThatATrapPressesTogetherStayTwoRadiiApart) {
  const Overrides pressed =
      two_spheres + Overrides{set("fluid.kinematic_viscosity", viscosity_of(0.2)),
                              "types.left={trap_stiffness=4000, trap_center=[5.6,2.8,2.8]}",
                              "types.right={trap_stiffness=4000, trap_center=[5.6,2.8,2.8]}"};
  const auto gap = [&](const Overrides& more, int steps) {
    const Rig rig(fluid_text, pressed + more);
    rig->advance(steps);
    const std::vector<Double3> centres = rig->bodies().position;
    return (distance(rig, centres[0], centres[1]) - 2 * radius) / spacing;
  };
  const double usual = gap({}, 300);
  fmt::print("    gap: {:.4f} cells\n", usual);
  EXPECT_NEAR(usual, 0, 0.1);
  EXPECT_NEAR(gap({"run.kT=1e-9"}, 300), usual, 1e-3);
  EXPECT_NEAR(gap({set("run.dt", dt / 100)}, 30'000), usual, 2e-3);
  EXPECT_LT(gap({"pairs.off={types=['left','right'], potential='wca', epsilon=0, sigma=0.7}"}, 300),
            -0.5);
}

TEST(Contacts, ASphereRestsOneRadiusAboveAWall) {
  const auto height = [](const Overrides& more, int steps) {
    const Rig rig(fluid_text,
                  Overrides{box_of({8, 8, 10}), "box.periodic=[true,true,false]", "run.kT=0",
                            set("fluid.kinematic_viscosity", viscosity_of(0.2)),
                            "types.ball.force=[0,0,-9000]", sphere_at("ball", {4, 4, 3.1})} +
                      more);
    rig->advance(steps);
    return (rig->bodies().position[0].z - radius) / spacing;
  };
  const double usual = height({}, 300);
  fmt::print("    gap: {:.4f} cells\n", usual);
  EXPECT_NEAR(usual, 0, 0.1);
  EXPECT_NEAR(height({"run.kT=1e-9"}, 300), usual, 1e-3);
  EXPECT_NEAR(height({set("run.dt", dt / 20)}, 6000), usual, 0.02);
  for (const int stencil : {2, 4})
    EXPECT_NEAR(height({set("fluid.stencil", stencil)}, 300), 0, 0.15);
}

TEST(Contacts, ShearedSpheresKeepApartAndKeepBeadsOutAcrossThePlane) {
  const Rig rig(
      fluid_text + bead_text + "particles.gas = {kind = 'random', type = 'bead', count = 150}",
      {box_of({20, 16, 14}), "types.ball={}", spheres("ball", "count=12"), "shear.rate=1.2",
       "shear.developed=true", set("fluid.kinematic_viscosity", viscosity_of(0.02))});
  const Closest closest(rig, 200, 5);
  EXPECT_NEAR(closest.sphere, 2 * radius, 0.15 * spacing);
  EXPECT_NEAR(closest.particle, radius + spacing / 2, 0.2 * spacing);
}

TEST(Contacts, NoBeadEntersASphereWithOrWithoutANarrowPair) {
  const std::string text = fluid_text + bead_text + R"(
pairs.beads = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
bonds.spine = {potential = "kremer-grest", k = 130, r_max = 0.99, epsilon = 1.9, sigma = 0.66}
particles.chains = {kind = "chains", type = "bead", bond = "spine", count = 50, length = 10}
)";
  const Overrides open = ball + Overrides{set("fluid.kinematic_viscosity", viscosity_of(0.02)),
                                          "types.bead.friction=3"};
  const auto paired = [&](double epsilon) {
    return open +
           Overrides{fmt::format(
               "pairs.coat={{types=['bead','ball'], potential='wca', epsilon={}, sigma=0.2}}",
               epsilon)};
  };
  EXPECT_NEAR(Closest(Rig(text, open), 300, 5).particle, radius + 0.33, 0.12);
  EXPECT_GT(Closest(Rig(text, paired(1.9)), 300, 5).particle, radius);
  const Overrides pressed{"types.bead.force=[8,0,0]", "particles.ball.force=[-4000,0,0]"};
  EXPECT_GT(Closest(Rig(text, open + pressed), 100, 5).particle, radius + 0.15);
  EXPECT_LT(Closest(Rig(text, paired(0)), 100, 5).particle, radius - spacing / 2);
}

TEST(Contacts, FixedBeadsStopASphereInAFlow) {
  const Rig rig(fluid_text + R"(
types.post = {friction = 1, fixed = true}
particles.posts = {kind = "list", type = "post", positions = [[7,3.2,3.2], [7,5.2,3.2], [7,3.2,5.2], [7,5.2,5.2]]}
)",
                ball + Overrides{"run.kT=0", "fluid.initial_velocity=[12,0,0]"});
  EXPECT_NEAR(Closest(rig, 100, 2).particle, radius + spacing / 2, 0.15 * spacing);
}

// Free beads fill all but the volume within R + 0.5156 sigma of the centre, and press on it.
TEST(Contacts, TheyConserveMomentumAndGiveThePressureOfTheFreeVolume) {
  constexpr int count = 1500;
  const Rig rig(
      fluid_text + "types.bead = {mass = 0.9, friction = 0.3}",
      Overrides{"types.ball={}", sphere_at("ball", {4, 4, 4}), box_of({8, 8, 8}),
                set("fluid.kinematic_viscosity", viscosity_of(0.02)), "output.pressure=true",
                fmt::format("particles.gas={{kind='random', type='bead', count={}}}", count)});
  const double volume = std::pow(8 * spacing, 3);
  const double excluded = 4 * std::numbers::pi / 3 * std::pow(radius + 0.5156 * spacing, 3);
  std::vector<double> ratios;
  for (int sample = 0; sample < 640; ++sample) {
    rig->advance(3);
    const Observables seen = rig->observe();
    ASSERT_LT(std::sqrt(squared(seen.momentum)), 1e-4 * lattice.momentum());
    ratios.push_back(seen.pressure.value().mean_diagonal() * (volume - excluded) /
                     (count * seen.particle_kT));
  }
  expect_one("pressure", ratios, 0.03);
}

TEST(Contacts, ListedParticlesInsideASphereAreRefusedByIdAndAvoidedByRandomSpheres) {
  const std::string text =
      fluid_text + bead_text +
      "particles.listed = {kind = 'list', type = 'bead', positions = [[0.5,0.5,0.5], [4.2,4.2,5]]}";
  EXPECT_THAT(message_of<InputError>([&] { Rig(text, ball); }),
              HasSubstr("particle 2 is inside sphere 1"));
  for (int seed = 0; seed < 4; ++seed) {
    const Rig rig(text, ball + Overrides{spheres("ball", "count=3"), set("run.seed", seed)});
    EXPECT_GE(Closest(rig, 0, 0).particle, radius + spacing / 2);
  }
}

TEST(Contacts, TooLongAStepIsRefusedWithOneThatWorks) {
  const Overrides pressed =
      two_spheres + Overrides{set("fluid.kinematic_viscosity", viscosity_of(3)),
                              "types.left.force=[60000,0,0]", "types.right.force=[-60000,0,0]"};
  const std::string refusal = message_of<InputError>([&] { resolved(fluid_text, pressed); });
  EXPECT_THAT(refusal, HasSubstr("their contact with [particles.right] would be unstable"));
  std::smatch advice;
  ASSERT_TRUE(std::regex_search(refusal, advice, std::regex("at most ([0-9.e-]+)")));
  const Rig rig(fluid_text, pressed + Overrides{"run.dt=" + advice.str(1)});
  rig->advance(500);
  EXPECT_NEAR(Closest(rig, 20, 1).sphere, 2 * radius, 0.05 * spacing);
}

TEST(Contacts, WallsHoldWhatOnlyTheStartOrAFallDrives) {
  const std::string text = clock_text + R"(
box = {size = [6, 6, 30], periodic = [true, true, false]}
types.bead = {mass = 0.9, friction = 0}
particles.one = {kind = "list", type = "bead", positions = [[1, 1, 28]]}
)";
  for (const auto& [drive, steps] : {std::pair("particles.one.velocities=[[0,0,-4]]", 2500),
                                     {"types.bead.force=[0,0,-0.3]", 4000}}) {
    const Rig rig(text, {"run.kT=0", drive});
    rig->advance(steps);
    EXPECT_GT(rig.particles().velocity[0].z, 1) << drive;
  }
}

}  // namespace
}  // namespace seston::test
