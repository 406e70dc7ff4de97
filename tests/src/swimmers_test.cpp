// Swimmers against theory.
#include <gmock/gmock.h>

#include <numbers>

#include "src/config/swimmers.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"
#include "support/flows.hpp"

namespace seston::test {
namespace {

const double thrust = 1e-5 * lattice.force();
const std::string swimmer_text =
    fluid_text +
    fmt::format("types.s = {{mass = 0.9, friction = 90, thrust = {}, dipole_length = 1.4}}\n",
                thrust);

TEST(Swimmers, FarFieldIsThatOfADipole) {
  constexpr int cells = 56;
  constexpr int middle = cells / 2;
  const double viscosity = viscosity_of(0.25);
  for (const double dipole : {2 * spacing, -2 * spacing}) {
    const double centre = (middle + 0.5) * spacing;
    const Rig rig(
        swimmer_text + fmt::format("particles.p = {{kind = 'list', type = 's', positions = "
                                   "[[{},{},{}]], orientations = [[3,0,0]]}}",
                                   centre + dipole / 2, centre, centre),
        {box_of({cells, cells, cells}), "run.kT=0", set("fluid.kinematic_viscosity", viscosity),
         set("types.s.dipole_length", dipole)});
    rig->advance(1200);
    const std::vector<Double3> flow = rig.fluid().velocity;
    const auto radial = [&](int axis, int r) {
      const int step = axis == 0 ? r : r * cells;
      const int place = middle * (1 + cells + cells * cells);
      return (flow[place + step][axis] - flow[place - step][axis]) / 2;
    };
    for (const int r : {8, 10, 12}) {
      const double strength =
          thrust * dipole / (8 * std::numbers::pi * density * viscosity * std::pow(r * spacing, 2));
      expect_one("along", radial(0, r) / (2 * strength), 0.1);
      expect_one("across", radial(1, r) / -strength, 0.1);
    }
    EXPECT_GT(rig.particles().velocity[0].x, 0);
  }
}

TEST(Swimmers, ConserveMomentumWithNoise) {
  const Rig rig(swimmer_text + "particles.p = {kind = 'random', type = 's', count = 200}",
                {box_of({12, 13, 14}), set("types.s.thrust", 300 * thrust)});
  for (int step = 0; step < 300; ++step) {
    rig->advance(1);
    ASSERT_LT(std::sqrt(squared(rig->observe().momentum)), 0.01 * 300 * thrust * dt);
  }
}

TEST(Swimmers, WallsBearWhatTheFluidDoesNotGet) {
  const Rig rig(swimmer_text + "particles.p = {kind = 'random', type = 's', count = 60}",
                {box_of({10, 11, 12}), "box.periodic=[true,true,false]", "run.kT=0",
                 set("types.s.thrust", 100 * thrust)});
  rig->advance(300);
  const Double3 before = rig->observe().momentum;
  rig->advance(2);
  const Double3 gained = (rig->observe().momentum - before) / (2 * dt);
  EXPECT_LT(std::sqrt(squared(gained + total_force(rig->observe()))), 0.01 * 100 * thrust);
}

TEST(Swimmers, HeadingTurnsAtHalfTheShearRate) {
  const double rate = 1e-3 / dt;
  const Rig rig(
      swimmer_text +
          "particles.p = {kind = 'list', type = 's', positions = [[1,5,2],[5,0.1,6]], orientations "
          "= [[1,0,0],[1,0,0]]}",
      {box_of({16, 16, 16}), "run.kT=0", set("shear.rate", rate), "shear.developed=true"});
  rig->advance(2000);
  for (const Double3& heading : rig->particles().heading)
    expect_one("angle", std::atan2(-heading.y, heading.x) / (rate / 2 * 2000 * dt), 0.01);
}

TEST(Swimmers, HeadingDiffusesAndThrustGivesTheSpeed) {
  const Rig rig(clock_text + R"(
types.s = {mass = 0.09, friction = 30, thrust = 600, rotational_diffusion = 0.8}
particles.p = {kind = "random", type = "s", count = 20000}
)",
                {"box.size=[30,30,30]"});
  const std::vector<Double3> first = rig->particles().heading;
  rig->advance(100);
  const ParticleFrame last = rig->particles();
  std::vector<double> memories;
  std::vector<double> speeds;
  for (std::size_t i = 0; i < first.size(); ++i) {
    memories.push_back(dot(first[i], last.heading[i]) / std::exp(-2 * 0.8 * 100 * dt));
    speeds.push_back(dot(last.velocity[i], last.heading[i]) / (600.0 / 30));
  }
  expect_one("memory", memories, 0.02);
  expect_one("speed", speeds, 0.01);
}

/// From the turns in successive windows, which a slow vorticity correlates with their neighbours.
std::vector<double> rotational_diffusions(const Rig& rig, int window, int windows) {
  std::vector<Double3> headings = rig->particles().heading;
  std::vector<Double3> last_turns(headings.size());
  std::vector<double> estimates;
  for (int k = 0; k <= windows; ++k) {
    rig->advance(window);
    const std::vector<Double3> next = rig->particles().heading;
    for (std::size_t i = 0; i < next.size(); ++i) {
      const Double3 turn = cross(headings[i], next[i]);
      if (k > 0)
        estimates.push_back(dot(turn, turn + last_turns[i] * 2) /
                            (4 * window * rig.settings().run.dt));
      last_turns[i] = turn;
    }
    headings = next;
  }
  return estimates;
}

TEST(Swimmers, TurnAsAskedThoughTheFluidTurnsThemToo) {
  const std::string text =
      swimmer_text + "particles.p = {kind = 'random', type = 's', count = 200}";
  for (const auto& [stencil, viscosity, substeps] :
       {std::tuple(3, 0.05, 1), {2, 0.2, 1}, {4, 0.6, 1}, {3, 0.2, 2}}) {
    const Overrides fluid{box_of({14, 14, 14}),
                          set("fluid.stencil", stencil),
                          "types.s.friction=0",
                          "types.s.mass=90",
                          set("fluid.kinematic_viscosity", viscosity_of(viscosity)),
                          set("fluid.substeps", substeps),
                          set("run.dt", dt / substeps)};
    const double wanted = 1.2 * fluid_rotational_diffusion(Rig(text, fluid).settings());
    const Rig rig(text, fluid + Overrides{set("types.s.rotational_diffusion", wanted)});
    std::vector<double> ratios = rotational_diffusions(rig, int(6 / viscosity) * substeps, 64);
    for (double& ratio : ratios) ratio /= wanted;
    expect_one(fmt::format("stencil {}, viscosity {}", stencil, viscosity), ratios, 0.07);
  }
}

TEST(Swimmers, TheDefaultIsThatOfASphereAndTooLittleIsRefused) {
  const std::string text = swimmer_text + "particles.p = {kind = 'random', type = 's', count = 1}";
  const Overrides large{box_of({12, 12, 12}), set("types.s.radius", 0.85 * spacing)};
  const Rig rig(text, large);
  const double of_fluid = fluid_rotational_diffusion(rig.settings());
  const double of_sphere =
      kT / (8 * std::numbers::pi * density * viscosity_of(0.05) * std::pow(0.85 * spacing, 3));
  expect_one("default", (*rig.settings().types[0].rotational_diffusion + of_fluid) / of_sphere,
             1e-6);
  EXPECT_THAT(
      message_of<InputError>([&] {
        Rig(text, large + Overrides{set("types.s.rotational_diffusion", 0.9 * of_fluid)});
      }),
      testing::HasSubstr(fmt::format("vorticity alone turns a swimmer with {:.4g}", of_fluid)));
}

}  // namespace
}  // namespace seston::test
