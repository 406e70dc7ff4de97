// Flows and particles between walls against theory.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "support/cases.hpp"
#include "support/flows.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;

TEST(Walls, SlitFlowAtAnyViscosity) {
  for (const double lattice_viscosity : {0.005, 0.03, 0.125, 0.3, 2.0}) {
    for (const int axis : {0, 1, 2}) {
      if (axis != 0 && lattice_viscosity != 0.3) continue;
      Int3 cells{2, 2, 2};
      cells[axis] = 16;
      const int along = (axis + 1) % 3;
      Double3 force{};
      force[along] = force_density_of(1e-4 * lattice_viscosity);
      const double viscosity = viscosity_of(lattice_viscosity);
      const Rig rig(
          fluid_text,
          {box_of(cells), "run.kT=0",
           fmt::format("box.periodic=[{},{},{}]", axis != 0, axis != 1, axis != 2),
           set("fluid.kinematic_viscosity", viscosity), set("fluid.force_density", force)});
      rig->advance(std::int64_t(300 / lattice_viscosity) + 500);
      const FluidFrame frame = rig.fluid();
      for (Index n = 0; n < frame.velocity.size(); ++n) {
        const double z = (frame.region.node(n)[axis] - 7.5) * spacing;
        const double expected =
            force[along] * (64 * spacing * spacing - z * z) / (2 * density * viscosity);
        ASSERT_NEAR(frame.velocity[n][along] / expected, 1, 0.005)
            << "viscosity " << lattice_viscosity;
      }
      EXPECT_NEAR(total_force(rig->observe())[along] / (force[along] * 64 * std::pow(spacing, 3)),
                  1, 0.001);
    }
  }
}

TEST(Walls, WideSlitsTakeTheFastCollision) {
  const auto collision = [](int cells) {
    return *Rig(fluid_text, {box_of({2, 2, cells}), "box.periodic=[true,true,false]"})
                .settings()
                .fluid->collision;
  };
  EXPECT_EQ(collision(16), CollisionKind::trt);
  EXPECT_EQ(collision(64), CollisionKind::regularized);
}

TEST(Walls, StartUpShear) {
  constexpr int cells = 48;
  constexpr double speed = 1.7;
  const Rig rig(fluid_text, {box_of({2, cells, 2}), "run.kT=0", "box.periodic=[true,false,true]",
                             set("faces.y_low.velocity", Double3{-speed / 2, 0, 0}),
                             set("faces.y_high.velocity", Double3{speed / 2, 0, 0})});
  for (const int steps : {400, 1000, 12000}) {
    rig->advance(steps);
    const FluidFrame frame = rig.fluid();
    const double decay = 4 * pi * pi * 0.05 * double(rig->step()) / (cells * cells);
    for (int row = 0; row < cells; ++row) {
      const double y = (row + 0.5) / cells;
      double expected = y - 0.5;
      for (int k = 1; k < 50; ++k)
        expected += std::exp(-decay * k * k) * std::sin(2 * pi * k * y) / (pi * k);
      ASSERT_NEAR(frame.velocity[2 * row].x / speed, expected, 0.002) << "step " << rig->step();
    }
  }
  const double stress = density * viscosity_of(0.05) * speed / (cells * spacing);
  EXPECT_NEAR(rig->observe().walls[0].force.x / (stress * 4 * spacing * spacing), 1, 0.001);
}

TEST(Walls, PermeabilityDoesNotDependOnViscosity) {
  for (const double fraction : {0.216, 0.5}) {
    std::vector<double> drags;
    for (const double viscosity : {0.03, 0.125, 0.5, 2.0})
      drags.push_back(sphere_array_drag(fraction, 4.5, viscosity));
    EXPECT_LT(std::ranges::max(drags) / std::ranges::min(drags), 1.01)
        << testing::PrintToString(drags);
  }
}

TEST(Walls, NorDoesThatOfATightRandomPack) {
  std::vector<double> permeabilities;
  for (const double viscosity : {0.03, 0.125, 2.0}) {
    const Rig rig(fluid_text + "solids.pack = {shape = 'spheres', porosity = 0.4, radius = 2.8}",
                  {box_of({24, 24, 24}), "run.kT=0",
                   set("fluid.kinematic_viscosity", viscosity_of(viscosity)),
                   "fluid.force_density=[0.01,0,0]"});
    rig->advance(5000);
    permeabilities.push_back(rig->observe().flow.x * viscosity);
  }
  EXPECT_LT(std::ranges::max(permeabilities) / std::ranges::min(permeabilities), 1.002);
}

TEST(Walls, DenseSphereArrayMatchesZickAndHomsy) {
  EXPECT_NEAR(sphere_array_drag(0.45, 12, 0.5) / 28.1, 1, 0.04);
}

TEST(Walls, RectangularDuct) {
  const double force = force_density_of(1e-6);
  const Rig rig(
      fluid_text + R"(
solids.duct = {shape = "box", low = [1.4, 1.4, -1], high = [15.4, 8.4, 9], invert = true}
)",
      {box_of({24, 14, 2}), "run.kT=0", set("fluid.force_density", Double3{0, 0, force})});
  rig->advance(3000);
  const double mean_speed = rig->observe().flow.z * 24 * 14 / 200;
  EXPECT_NEAR(mean_speed * density * viscosity_of(0.05) / force / (5.717 * spacing * spacing), 1,
              0.01);
  EXPECT_NEAR(rig->observe().mass / (400 * lattice.mass), 1, 1e-7);
}

TEST(Walls, CircularCouetteFlow) {
  constexpr double inner = 15 * spacing;
  constexpr double outer = 38 * spacing;
  constexpr double spin = 0.1;
  const Rig rig(
      fluid_text + fmt::format(R"(
solids.rotor = {{shape = "cylinder", center = [28, 28, 0], axis = [0, 0, 1], radius = {}, angular_velocity = [0, 0, {}]}}
solids.stator = {{shape = "cylinder", center = [28, 28, 0], axis = [0, 0, 1], radius = {}, invert = true}}
)",
                               inner, spin, outer),
      {box_of({80, 80, 1}), "run.kT=0", set("fluid.kinematic_viscosity", viscosity_of(0.3))});
  rig->advance(2500);
  const double strength = spin * inner * inner / (outer * outer - inner * inner);
  const FluidFrame frame = rig.fluid();
  double error = 0;
  double size = 0;
  for (Index n = 0; n < frame.velocity.size(); ++n) {
    if (frame.solid[n] != 0) continue;
    const Double3 r = (frame.region.node(n).as<double>() - Double3{39.5, 39.5, 0}) * spacing;
    const Double3 expected = Double3{-r.y, r.x, 0} * (strength * (outer * outer / dot(r, r) - 1));
    error += dot(frame.velocity[n] - expected, frame.velocity[n] - expected);
    size += dot(expected, expected);
  }
  EXPECT_LT(std::sqrt(error / size), 0.03);  // the staircase is 0.2 cells thick
  const Observables seen = rig->observe();
  const double torque = 4 * pi * density * viscosity_of(0.3) * strength * outer * outer * spacing;
  EXPECT_NEAR(seen.walls[1].torque.z / torque, 1, 0.03);
  EXPECT_NEAR(seen.walls[0].torque.z / seen.walls[1].torque.z, -1, 0.001);
}

TEST(Walls, PressureDrivenChannel) {
  // A trace of noise takes the thermal fluid's path.
  for (const auto& [lattice_viscosity, heat] :
       {std::pair{0.02, 0.0}, {0.2, 0.0}, {2.0, 0.0}, {0.03, 1e-11}, {2.0, 1e-13}}) {
    const double viscosity = density * viscosity_of(lattice_viscosity);
    const double drop = 1e-4 * lattice.force() / (spacing * spacing);
    const Rig rig(fluid_text,
                  {box_of({40, 1, 16}), set("run.kT", heat), "box.periodic=[false,true,false]",
                   set("fluid.kinematic_viscosity", viscosity / density),
                   set("faces.x_low.pressure", drop / 2), set("faces.x_high.pressure", -drop / 2)});
    rig->advance(std::int64_t(250 / lattice_viscosity) + 5000);
    const double expected = drop / (40 * spacing) * std::pow(16 * spacing, 2) / (12 * viscosity);
    EXPECT_NEAR(rig->observe().flow.x / expected, 1, 0.01) << "viscosity " << lattice_viscosity;
    EXPECT_NEAR(total_force(rig->observe()).x / (drop * 16 * spacing * spacing), 0, 0.001);
  }
}

TEST(Walls, APipeBearsThePressureDropOnItsOpenArea) {
  const double drop = 1e-4 * lattice.force() / (spacing * spacing);
  const Rig rig(fluid_text +
                    "solids.pipe = {shape = 'cylinder', center = [0, 4.2, 4.2], axis = [1, 0, 0], "
                    "radius = 3.5, invert = true}",
                {box_of({16, 12, 12}), "run.kT=0", "box.periodic=[false,true,true]",
                 set("faces.x_low.pressure", drop), "faces.x_high.pressure=0"});
  rig->advance(3000);
  const Observables seen = rig->observe();
  const auto open_nodes = double(std::ranges::count(rig.fluid().solid, 0)) / 16;
  EXPECT_NEAR(seen.walls[0].force.x / (drop * open_nodes * spacing * spacing), 1, 0.01);
  EXPECT_NEAR(total_force(seen).x / seen.walls[0].force.x, 0, 0.001);
}

TEST(Walls, InletDeliversItsFlow) {
  const Rig rig(fluid_text, {box_of({40, 1, 12}), "run.kT=0", "box.periodic=[false,true,false]",
                             "faces.x_low.velocity=[0.3,0,0]", "faces.x_high.pressure=0"});
  rig->advance(12000);
  const FluidFrame frame = rig.fluid();
  double flux = 0;
  for (int z = 0; z < 12; ++z)
    flux += frame.velocity[40 * z + 25].x * frame.density[40 * z + 25] / 12;
  EXPECT_NEAR(flux / (0.3 * density), 1, 0.005);
}

TEST(Walls, MovingOnesThatMeetOthersKeepTheMass) {
  const Rig rig(fluid_text + R"(
solids.slope = {shape = "plane", point = [2.8, 0, 11.2], normal = [1, 0, 0.5]}
[solids.roller]
shape = "cylinder"
center = [8.1, 0, 1]
axis = [0, 1, 0]
radius = 2
angular_velocity = [0, 1, 0]
)",
                {box_of({16, 1, 16}), "run.kT=0", "box.periodic=[false,true,false]",
                 "faces.z_high.velocity=[8,0,0]"});
  const double mass = rig->observe().mass;
  rig->advance(5000);
  EXPECT_NEAR(rig->observe().mass / mass, 1, 1e-6);
}

TEST(Walls, NothingAlternatesFromStepToStep) {
  const std::string pack =
      fluid_text + "solids.pack = {shape = 'spheres', porosity = 0.25, radius = 1.75}";
  const Overrides driven{box_of({16, 16, 16}),
                         set("fluid.force_density", Double3{force_density_of(2e-5), 0, 0})};
  const Rig noiseless(pack, driven + Overrides{"run.kT=0", "fluid.initial_velocity=[1.7,0,0]"});
  noiseless->advance(3000);
  const Observables even = noiseless->observe();
  noiseless->advance(1);
  EXPECT_NEAR(noiseless->observe().flow.x / even.flow.x, 1, 1e-3);
  EXPECT_NEAR(total_force(even).x / (force_density_of(2e-5) * even.mass / density), 1, 1e-3);

  const Rig warm(fluid_text, {box_of({4, 4, 15}), "box.periodic=[true,true,false]"});
  std::vector<double> forces;
  for (int sample = 0; sample < 4000; ++sample) {
    warm->advance(4);
    forces.push_back(warm->observe().walls[0].force.z / lattice.force());
  }
  EXPECT_NEAR(estimate(forces).mean, 0, 0.004);  // single steps would be off by about 0.015
}

TEST(Walls, TemperatureAtLowViscosityAndAtAnOutlet) {
  for (const double viscosity : {0.005, 0.03, 0.5}) {
    const Rig rig(fluid_text + "solids.ball = {shape = 'sphere', center = [2, 3, 3], radius = 1.3}",
                  {box_of({10, 8, 8}), "box.periodic=[false,true,true]", "faces.x_high.pressure=0",
                   set("fluid.kinematic_viscosity", viscosity_of(viscosity))});
    std::vector<double> all;
    std::vector<double> last_layer;
    for (int sample = 0; sample < 4000; ++sample) {
      rig->advance(6);
      all.push_back(rig->observe().fluid_kT / kT);
      const FluidFrame frame = rig->fluid({{9, 0, 0}, {1, 8, 8}});
      last_layer.push_back(0);
      for (const Double3& u : frame.velocity)
        last_layer.back() += lattice.mass * dot(u, u) / (3 * 64 * kT);
    }
    EXPECT_NEAR(estimate(all).mean, 1, 0.01) << viscosity;
    EXPECT_NEAR(estimate(last_layer).mean, 1, 0.02) << viscosity;  // the error bar is 0.3%
  }
}

TEST(Walls, AnOutletHoldsBackANearlyColdBead) {
  const Rig rig(fluid_text + R"(
types.bead = {mass = 0.9, friction = 200}
particles.p = {kind = "list", type = "bead", positions = [[3, 1, 1]]}
)",
                {box_of({8, 4, 4}), "run.kT=1e-3", "box.periodic=[false,true,true]",
                 "faces.x_low.velocity=[3,0,0]", "faces.x_high.pressure=0"});
  rig->advance(2000);
  EXPECT_NEAR(rig.particles().position[0].x, 5.3, 0.15);
}

const std::string gas_text =
    fluid_text + bead_text + "particles.gas = {kind = 'random', type = 'bead', count = 300}\n";

// The error bars are at most 0.1% for a layer of the fluid, and 0.3% for one of the beads.
TEST(Walls, TemperatureInEveryLayer) {
  for (const char* collision : {"trt", "regularized"}) {
    const Rig rig(gas_text,
                  {box_of({8, 8, 8}), "box.periodic=[true,true,false]", "types.bead.friction=60",
                   std::string("fluid.collision=") + collision});
    std::array<double, 4> fluid{};
    std::array<double, 4> beads{};
    std::array<double, 4> counts{};
    constexpr int samples = 8000;
    for (int sample = 0; sample < samples; ++sample) {
      rig->advance(3);
      const FluidFrame frame = rig.fluid();
      for (Index n = 0; n < 512; ++n)
        fluid[std::min(n / 64, 7 - n / 64)] +=
            frame.density[n] * std::pow(spacing, 3) * dot(frame.velocity[n], frame.velocity[n]);
      for (const ParticleState& bead : rig->snapshot().particles) {
        const auto layer = bead.position.z / (box_ticks / 8);
        beads[std::min(layer, 7 - layer)] +=
            0.9 * dot(bead.velocity, bead.velocity) * std::pow(lattice.velocity(), 2);
        ++counts[std::min(layer, 7 - layer)];
      }
    }
    for (int layer = 0; layer < 4; ++layer) {
      EXPECT_NEAR(fluid[layer] / (3 * 128 * samples * kT), 1, 0.005)
          << collision << ", layer " << layer;
      EXPECT_NEAR(beads[layer] / (3 * counts[layer] * kT), 1, 0.01)
          << collision << ", layer " << layer;
    }
  }
}

TEST(Walls, MomentumBalancesAtEveryStep) {
  for (const char* friction : {"types.bead.friction=30", "types.bead.friction=900"}) {
    const Rig rig(gas_text + R"(
solids.ball = {shape = "sphere", center = [3, 3, 3], radius = 1.6, angular_velocity = [1, 0, 0]}
)",
                  {box_of({10, 9, 11}), "box.periodic=[true,true,false]",
                   "faces.z_low.velocity=[1,0,0]", friction});
    for (int step = 0; step < 300; ++step) {
      const Double3 before = stored_momentum(rig);
      rig->advance(2);
      const Double3 lost =
          (stored_momentum(rig) - before + total_force(rig->observe()) * (2 * dt)) /
          lattice.momentum();
      ASSERT_LT(std::sqrt(dot(lost, lost)), 1e-6)
          << "step " << step;  // the walls take about 0.2 a step
    }
  }
}

TEST(Walls, NothingReachesThroughAThinPlate) {
  for (const int stencil : {2, 3, 4}) {
    const Rig rig(fluid_text + R"(
types.bead = {mass = 0.9, friction = 30, force = [2, 0, -1], wall_distance = 0.1}
particles.p = {kind = "list", type = "bead", positions = [[2.2, 2.9, 3.7]]}
solids.plate = {shape = "box", low = [-1, -1, 3.52], high = [9, 9, 3.55]}
)",
                  {box_of({8, 8, 10}), "run.kT=0", "box.periodic=[true,true,false]",
                   set("fluid.stencil", stencil)});
    rig->advance(1500);
    const FluidFrame frame = rig.fluid();
    for (Index n = 0; n < 5 * 64; ++n) ASSERT_EQ(frame.velocity[n], Double3{}) << "node " << n;
    EXPECT_GT(frame.velocity[6 * 64].x, 0);
    EXPECT_GT(rig.particles().position[0].z, 3.6);
    EXPECT_NEAR(total_force(rig->observe()).x, 2, 0.02);
  }
}

TEST(Walls, BeadsPressOnThemAsAnIdealGas) {
  const Rig rig(
      clock_text + bead_text + "particles.gas = {kind = 'random', type = 'bead', count = 2000}\n",
      {"box.size=[3,3,3]", "box.periodic=[true,true,false]", "types.bead.wall_distance=0.4",
       "types.bead.friction=8"});
  rig->advance(300);
  std::vector<double> forces;
  for (int sample = 0; sample < 800; ++sample) {
    rig->advance(5);
    const Observables seen = rig->observe();
    forces.push_back((seen.walls[1].force.z - seen.walls[0].force.z) / 2);
  }
  // The potential leaves the beads as much room as a hard wall at 0.5156 sigma would.
  EXPECT_NEAR(estimate(forces).mean / (2000 * kT / (3 - 2 * 0.5156 * 0.8)), 1, 0.02);
}

}  // namespace
}  // namespace seston::test
