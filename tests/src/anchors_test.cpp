// Traps and forces on spheres, and the loads on fixed and trapped types.
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "src/analysis/observables.hpp"
#include "src/run/columns.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"
#include "support/flows.hpp"

namespace seston::test {
namespace {

using testing::IsSupersetOf;

const std::string ball_text = fluid_text + R"(
particles.ball = {kind = "spheres", type = "ball", radius = 1.5, positions = [[2.8, 2.8, 2.8]]}
)";

TEST(Anchors, ASphereFeelsItsTrapAndForceOnceAtAnySpacing) {
  constexpr double stiffness = 9000;
  constexpr double force = 1300;
  for (const double cell : {spacing, spacing / 2}) {
    const Rig rig(
        ball_text,
        {box_of({8, 8, 8}), "run.kT=0", set("fluid.spacing", cell),
         set("run.dt", dt * cell / spacing), set("fluid.kinematic_viscosity", viscosity_of(0.2)),
         "box.periodic=[true,true,false]", set("types.ball.trap_stiffness", stiffness),
         "types.ball.trap_center=[2.8,2.8,2.8]", set("types.ball.force", Double3{force, 0, 0})});
    rig->advance(std::lround(600 * spacing / cell));
    const Observables seen = rig->observe();
    expect_one("displacement", (rig->bodies().position[0].x - 2.8) * stiffness / force, 1e-3);
    expect_one("energy", seen.trap_energy.value() / (force * force / (2 * stiffness)), 2e-3);
    expect_one("load", seen.anchors.at(0).force.x / force, 1e-3);
  }
}

TEST(Anchors, ASphereFeelsAnOscillatingForceOnce) {
  const double period = 400 * dt;
  const Rig rig(ball_text, {box_of({8, 8, 8}), "run.kT=0", "types.ball.oscillating_force=[0,70,0]",
                            set("types.ball.oscillation_period", period)});
  rig->advance(100);
  expect_one("momentum", rig->observe().momentum.y / (70 * period / (2 * std::numbers::pi)), 1e-3);
}

TEST(Anchors, TheirLoadsAndTheWallsAddUpToTheDrive) {
  const std::string text = ball_text + R"(
types.ball = {trap_stiffness = 9000, trap_center = [2.8, 2.8, 2.8]}
types.post = {friction = 100, fixed = true}
types.held = {friction = 100, trap_stiffness = 900, trap_center = [6.5, 1, 2]}
particles.posts = {kind = "list", type = "post", positions = [[6, 4, 3], [6.2, 4.1, 3.1], [6, 4, 0.4]]}
particles.held = {kind = "list", type = "held", positions = [[6.5, 1, 2]]}
)";
  const double drive = force_density_of(1e-5);
  for (const auto& [substeps, friction] : {std::pair(1, 100.0), {3, 100.0}, {1, 9000.0}}) {
    const Rig rig(text, {box_of({12, 8, 8}), "box.periodic=[true,true,false]", "run.kT=0",
                         set("fluid.kinematic_viscosity", viscosity_of(0.2)),
                         set("fluid.force_density", Double3{drive, 0, 0}),
                         set("types.post.friction", friction), set("fluid.substeps", substeps),
                         set("run.dt", dt / substeps)});
    rig->advance(600 * substeps + 1);
    const Observables seen = rig->observe();
    const double total = drive * seen.mass / density;
    for (const AnchorLoad& anchor : seen.anchors)
      EXPECT_GT(anchor.force.x, 1e-3 * total) << anchor.name;
    expect_one("sum", total_force(seen).x / total, 1e-3);
  }
}

// Other beads and a sphere run into the fixed beads.
TEST(Anchors, MomentumBalancesAtEveryStep) {
  const std::string text = fluid_text + bead_text + R"(
types.post = {friction = 40, fixed = true}
types.held = {friction = 20, trap_stiffness = 90, trap_center = [1, 2, 3], trap_velocity = [2, 3, 0]}
pairs.post = {types = ["post", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
particles.posts = {kind = "random", type = "post", count = 60}
particles.held = {kind = "random", type = "held", count = 5}
particles.gas = {kind = "random", type = "bead", count = 200}
)";
  const Overrides ball{
      "types.ball={trap_stiffness=900, trap_center=[1,1,1]}",
      "particles.ball={kind='spheres', type='ball', radius=1.5, positions=[[3,3,3]]}"};
  for (const Overrides& more : {Overrides{"types.post.friction=4", "types.bead.friction=3"},
                                {"types.post.friction=2000"},
                                ball + Overrides{"fluid.substeps=2"}}) {
    const Rig rig(text, Overrides{box_of({10, 9, 11})} + more);
    const int steps = 2 * rig.settings().fluid->substeps;
    for (int sample = 0; sample < 100; ++sample) {
      const Double3 before = stored_momentum(rig);
      rig->advance(steps);
      const Double3 lost =
          stored_momentum(rig) - before + total_force(rig->observe()) * (steps * dt);
      ASSERT_LT(std::sqrt(squared(lost)), 1e-6 * lattice.momentum())
          << more.front() << ", sample " << sample;
    }
  }
}

void expect_distinct(const std::vector<std::string>& names) {
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
  for (const std::string& name : names) EXPECT_NE(name.find_first_of("=+-@\t\r\n"), 0) << name;
}

TEST(Columns, NoTwoHaveTheSameNameAndNoneIsAFormula) {
  Observables seen{.walls = {{"z_low"}, {"pore"}, {"type_pore"}}};
  for (const char* name : {"post", "pore", "z_low", "=1+1", "type_z_low", "two\nlines"})
    seen.anchors.push_back({name});
  const NamedValues row = columns_of(seen);
  expect_distinct(row.names);
  EXPECT_THAT(row.names,
              IsSupersetOf({"post_force_x", "type_type_pore_force_y", "type_=1+1_force_z",
                            "type_type_z_low_force_x", "type_two_lines_force_x"}));

  Case settings{.types = {{"b_x"}, {"b"}, {"b_x_total"}, {"c_y"}, {"b_x_x"}, {"-b"}}};
  settings.output.profile_axis = Axis::x;
  CorrelationsAtLag lag{.types = std::vector<Correlation>(6), .chains = Correlation{}};
  lag.types[0].squared_displacement = {1, 2, 4};
  lag.types[1].squared_displacement = {8, 0, 0};
  const NamedValues lags = row_of(lag, settings);
  expect_distinct(lags.names);
  const auto value = [&](const char* name) {
    return lags.values.at(std::ranges::find(lags.names, name) - lags.names.begin());
  };
  EXPECT_EQ(value("msd_b_x"), 8);
  EXPECT_EQ(value("msd_b_x_total_total"), 7);
  EXPECT_EQ(value("msd_c_y"), 0);
  expect_distinct(
      row_of(ProfileBin{.fluid = LayerMeans{}, .types = std::vector<LayerMeans>(6)}, settings)
          .names);
}

}  // namespace
}  // namespace seston::test
