// Swimmers against theory.
#include <numbers>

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
  for (const Double3& heading : rig->particle_frame().heading)
    expect_one("angle", std::atan2(-heading.y, heading.x) / (rate / 2 * 2000 * dt), 0.01);
}

TEST(Swimmers, HeadingDiffusesAndThrustGivesTheSpeed) {
  const Rig rig(clock_text + R"(
types.s = {mass = 0.09, friction = 30, thrust = 600, rotational_diffusion = 0.8}
particles.p = {kind = "random", type = "s", count = 20000}
)",
                {"box.size=[30,30,30]"});
  const std::vector<Double3> first = rig->particle_frame().heading;
  rig->advance(100);
  const ParticleFrame last = rig->particle_frame();
  std::vector<double> memories;
  std::vector<double> speeds;
  for (std::size_t i = 0; i < first.size(); ++i) {
    memories.push_back(dot(first[i], last.heading[i]) / std::exp(-2 * 0.8 * 100 * dt));
    speeds.push_back(dot(last.velocity[i], last.heading[i]) / (600.0 / 30));
  }
  expect_one("memory", memories, 0.02);
  expect_one("speed", speeds, 0.01);
}

}  // namespace
}  // namespace seston::test
