// What the lattice and its arithmetic must not leave in a result.
#include <gmock/gmock.h>

#include <cmath>

#include "kernels/fluid/streaming.hpp"
#include "support/figures.hpp"
#include "support/flows.hpp"
#include "support/lattice_case.hpp"

namespace seston::test {
namespace {

using ::testing::HasSubstr;

const std::string pack_text =
    lattice_text + "solids.pack = {shape = 'spheres', porosity = 0.45, radius = 2.5}\n";

/// The flow through a small pack at a viscosity of 0.1, once it is steady.
double flow_through_pack(double step, double heat) {
  const Rig rig(pack_text, {"box.size=[8,8,8]", set("run.dt", step), set("run.kT", heat),
                            "fluid.force_density=[2e-4,0,0]"});
  rig->advance(std::llround(500 / step));
  return mean_over_run(rig, 64, int(std::lround(8 / step)), [&] { return rig->observe().flow.x; })
      .mean;
}

TEST(Permeability, DoesNotDependOnTheTimeStep) {
  const double reference = flow_through_pack(1, 0);
  for (const double step : {0.15, 0.051, 0.049, 0.01})
    expect_one(fmt::format("dt {}", step), flow_through_pack(step, 0) / reference, 0.002);
  for (const double step : {1.0, 0.1, 0.01})
    expect_one(fmt::format("dt {} with noise", step), flow_through_pack(step, 1e-11) / reference,
               0.005);
}

/// Of the velocities themselves, about a known flow. The error bar is at most 0.15%.
double temperature(const Rig& rig, double heat, const Double3& flow = {}) {
  rig->advance(1000);
  return mean_over_run(rig, 1600, 15,
                       [&] {
                         const FluidFrame frame = rig.fluid();
                         double sum = 0;
                         double nodes = 0;
                         for (std::size_t n = 0; n < frame.density.size(); ++n) {
                           sum += frame.density[n] * squared(frame.velocity[n] - flow);
                           nodes += frame.solid[n] == 0 ? 1 : 0;
                         }
                         return sum / (3 * (nodes - 1) * heat);
                       })
      .mean;
}

// The plain collision would be 6% hot.
TEST(StabilizedCollision, KeepsTheTemperatureAmongSolidsAtALowViscosity) {
  const Rig rig(pack_text,
                {"box.size=[10,10,10]", "run.kT=9e-5", "fluid.kinematic_viscosity=0.003"});
  EXPECT_EQ(rig.settings().fluid->trt_lambda, 3.0 / 16);
  expect_one("kT", temperature(rig, 9e-5), 0.005);
}

// The regularized one would be 2% hot, and 5% at the lower viscosity.
TEST(StabilizedCollision, KeepsTheTemperatureOfAFastFlow) {
  for (const double viscosity : {0.03, 0.006}) {
    const Double3 flow{0.06, 0.08, 0};
    const Rig rig(lattice_text,
                  {"box.size=[9,9,9]", "run.kT=1e-5", set("fluid.kinematic_viscosity", viscosity),
                   set("fluid.initial_velocity", flow)});
    expect_one("kT", temperature(rig, 1e-5, flow), 0.005);
  }
}

TEST(StabilizedCollision, TakesOverWhenAForceHasSpedTheFlowUp) {
  const Rig rig(
      lattice_text +
          "solids.post = {shape = 'cylinder', center = [5, 6, 0], axis = [0, 0, 1], radius = 3}",
      {"box.size=[24,20,1]", "fluid.kinematic_viscosity=0.002", "fluid.force_density=[1e-5,0,0]"});
  EXPECT_FALSE(rig->snapshot().clock.is_stabilized);
  rig->advance(40'000);
  EXPECT_TRUE(rig->snapshot().clock.is_stabilized);
  const double drag =
      mean_over_run(rig, 320, 50, [&] { return total_force(rig->observe()).x; }).mean;
  expect_one("drag", drag / (1e-5 * rig->observe().mass), 0.01);
}

// Without the dither, these stall 0.2% and 0.4% short.
TEST(SinglePrecision, ReachesTheSteadyState) {
  const Overrides slit{"box.size=[512,1,1]", "box.periodic=[false,true,true]",
                       "fluid.kinematic_viscosity=0.5"};
  const Rig sheared(lattice_text, slit + Overrides{"faces.x_high.velocity=[0,0.01,0]"});
  EXPECT_EQ(sheared.settings().fluid->precision, Precision::single);
  sheared->advance(500'000);
  expect_one("Couette", sheared->observe().flow.y / 0.005, 2e-4);
  const Rig driven(lattice_text,
                   slit + Overrides{"fluid.force_density=[0,1e-7,0]", "run.kT=1e-20"});
  driven->advance(500'000);
  expect_one("Poiseuille", driven->observe().flow.y / (1e-7 * 512 * 512 / 6), 2e-4);
}

// A sixth that is rounded once gives a bias of 9e-12, or 15 error bars.
TEST(SinglePrecision, CollisionsAddNoMass) {
  constexpr double heat = 1e-3;
  const Collision<float> rule({0.01, 1.0 / 9, false}, heat);
  const RandomStream noise(3, Purpose::fluid_noise, 0);
  std::vector<double> errors(16);
  constexpr int each = 2'000'000;
  for (std::uint64_t n = 0; n < errors.size() * each; ++n) {
    const auto draw = [&](int mode, double variance) {
      return float(gaussian(RandomStream(3, Purpose::fluid_start, mode)(n)) * std::sqrt(variance));
    };
    Moments<float> node{{draw(0, 3 * heat), {}}, {}, {}};
    const double variance = (1 + node.conserved.excess) * heat;
    node.conserved.momentum.x = draw(1, variance);
    node.stress[trace] = draw(2, 2 * variance);
    double error = -node.conserved.excess;
    for (const float f :
         collide<false>(node, rule, NodeNoise<float>{noise(n), sqrt(1 + node.conserved.excess)}))
      error += f;
    errors[n / each] += error / each;
  }
  EXPECT_NEAR(estimate(errors).mean, 0, 2e-12);
}

TEST(StaggeredMomentum, AnInletLeavesNoneWithOrWithoutNoise) {
  for (const int cells : {40, 41}) {
    for (const double heat : {0.0, 1e-14}) {
      const Rig rig(lattice_text,
                    {set("box.size", Double3{double(cells), 1, 12}), set("run.kT", heat),
                     "box.periodic=[false,true,false]", "faces.x_low.velocity=[0.01,0,0]",
                     "faces.x_high.velocity=[0.01,0,0]"});
      rig->advance(6000);
      const FluidFrame frame = rig.fluid();
      for (int x = 0; x < cells; ++x) {
        double flux = 0;
        for (int z = 0; z < 12; ++z)
          flux += frame.velocity[z * cells + x].x * frame.density[z * cells + x] / 12;
        EXPECT_NEAR(flux, 0.01, 1e-6) << "layer " << x << " of " << cells << ", kT " << heat;
      }
    }
  }
}

// Left in, it would be about 0.05 of the thermal speed.
TEST(StaggeredMomentum, NoneIsFrozenIntoAThermalFluid) {
  const Rig rig(lattice_text,
                {"box.size=[8,8,7]", "box.periodic=[true,true,false]", "run.kT=1e-4"});
  rig->advance(10);
  const FluidFrame frame = rig.fluid();
  Double3 sum{};
  for (Index n = 0; n < frame.density.size(); ++n)
    for (int a = 0; a < 3; ++a)
      sum[a] +=
          (frame.region.node(n)[a] % 2 == 0 ? 1 : -1) * frame.density[n] * frame.velocity[n][a];
  EXPECT_LT(std::sqrt(squared(sum)) / 448, 1e-8);
}

// The error bar is 0.2%.
TEST(Outlet, KeepsTheTemperatureBesideWalls) {
  for (const double viscosity : {0.01, 8.0}) {
    const Rig rig(lattice_text,
                  {"box.size=[6,8,8]", "box.periodic=[false,false,false]", "run.kT=1e-5",
                   set("fluid.kinematic_viscosity", viscosity), "faces.x_high.pressure=0"});
    const Estimate last_layer = mean_over_run(rig, 6400, 7, [&] {
      double sum = 0;
      for (const Double3& u : rig->fluid({{5, 0, 0}, {1, 8, 8}}).velocity) sum += squared(u);
      return sum / (3 * 64 * 1e-5);
    });
    expect_one("the last layer", last_layer.mean, 0.01);
  }
}

// With plain bounce-back, the first layer would be 6% cold and the last 13% hot.
TEST(Inlet, KeepsTheTemperatureOfWhatFlowsInOrOut) {
  const Double3 flow{0.015, 0, 0};
  const Rig rig(lattice_text,
                {"box.size=[5,8,8]", "box.periodic=[false,true,true]", "run.kT=1e-5",
                 "fluid.kinematic_viscosity=0.02", set("faces.x_low.velocity", flow),
                 set("faces.x_high.velocity", flow), set("fluid.initial_velocity", flow)});
  for (const int x : {0, 4}) {
    const Estimate layer = mean_over_run(rig, 1600, 11, [&] {
      double sum = 0;
      for (const Double3& u : rig->fluid({{x, 0, 0}, {1, 8, 8}}).velocity) sum += squared(u - flow);
      return sum / (3 * 64 * 1e-5);
    });
    expect_one(fmt::format("layer {}", x), layer.mean, 0.01);
  }
}

TEST(Outlet, LetsTheFluidSlideWhereNoWallBoundsIt) {
  const Rig rig(lattice_text, {"box.size=[10,1,8]", "box.periodic=[false,true,false]",
                               "faces.x_low.pressure=1e-4", "faces.x_high.pressure=0",
                               "faces.z_high.velocity=[0,1e-3,0]"});
  rig->advance(3000);
  const FluidFrame frame = rig.fluid();
  for (Index n = 0; n < frame.density.size(); ++n) {
    const double z = frame.region.node(n).z + 0.5;
    EXPECT_NEAR(frame.velocity[n].y, 1e-3 * z / 8, 2e-6) << n;
    EXPECT_NEAR(frame.velocity[n].x, 1e-5 * z * (8 - z) / 0.2, 2e-6) << n;
  }
}

double advised_step(const std::string& message) {
  return std::stod(message.substr(message.find("a dt of at most ") + 16));
}

TEST(Compression, PressuresAreRefusedWithATimeStepThatGivesTheRightFlow) {
  const Overrides channel{"box.size=[100,1,8]", "box.periodic=[false,true,false]",
                          "fluid.kinematic_viscosity=0.5", "faces.x_low.pressure=0.06",
                          "faces.x_high.pressure=0"};
  const std::string message = message_of<InputError>([&] { Rig(lattice_text, channel); });
  ASSERT_THAT(message, HasSubstr("faces.x_low.pressure: changes the fluid's density by 18%"));
  const Rig rig(lattice_text, channel + Overrides{set("run.dt", advised_step(message))});
  rig->advance(20'000);
  expect_one("flow", rig->observe().flow.x / (0.06 / 100 * 64.5 / (12 * 0.5)), 0.01);
}

TEST(Compression, SoIsAHydrostaticPressure) {
  EXPECT_THAT(message_of<InputError>([&] {
                Rig(lattice_text, {"box.size=[2,2,100]", "box.periodic=[true,true,false]",
                                   "fluid.force_density=[0,0,-1e-3]"});
              }),
              HasSubstr("fluid.force_density: changes the fluid's density by 15%"));
}

TEST(Compression, ThatAnInletBuildsUpStopsTheRun) {
  const Overrides channel{"box.size=[100,1,8]", "box.periodic=[false,true,false]",
                          "fluid.kinematic_viscosity=0.5", "faces.x_low.velocity=[0.004,0,0]",
                          "faces.x_high.pressure=0"};
  const std::string message =
      message_of<RunError>([&] { Rig(lattice_text, channel)->advance(20'000); });
  ASSERT_THAT(message, HasSubstr("around x = 6.25, the pressure changes the fluid's density by"));
  const Rig rig(lattice_text, channel + Overrides{set("run.dt", advised_step(message))});
  rig->advance(30'000);
  expect_one("flow", rig->observe().flow.x / 0.004, 0.01);
}

// The flow is steady, and 6% low, after 1000 steps.
TEST(Compression, StopsAShortRunToo) {
  const Rig rig(lattice_text, {"box.size=[60,1,8]", "box.periodic=[false,true,false]",
                               "fluid.kinematic_viscosity=0.2", "faces.x_low.velocity=[0.02,0,0]",
                               "faces.x_high.pressure=0"});
  EXPECT_THAT(message_of<RunError>([&] { rig->advance(1600); }),
              HasSubstr("around x = 3.75, the pressure changes the fluid's density by 13%"));
}

// Thermal motion alone takes one node in 500 beyond Mach 0.5.
TEST(HotFluid, RunsWithinAHigherTolerance) {
  constexpr double kT = 0.00565;
  const Rig rig(lattice_text, {"box.size=[12,12,12]", set("run.kT", kT), "run.tolerance=0.03"});
  expect_one("temperature",
             mean_over_run(rig, 400, 5, [&] { return rig->observe().fluid_kT / kT; }).mean, 0.03);
}

TEST(HotFluid, IsRefusedWhereItWouldBlowUp) {
  const Overrides hot{"box.size=[12,12,12]", "run.kT=0.02", "run.tolerance=0.2"};
  const std::string message = message_of<InputError>([&] { Rig(lattice_text, hot); });
  ASSERT_THAT(message, HasSubstr("unstable with any run.tolerance"));
  const Rig rig(lattice_text, hot + Overrides{set("run.dt", advised_step(message))});
  EXPECT_EQ(message_of<RunError>([&] { rig->advance(2000); }), "no error");
}

// The density swings by 9% for all of these steps.
TEST(Compression, SoundIsNotTakenForIt) {
  for (const double length : {148, 296}) {
    const Rig rig(lattice_text, {set("box.size", Double3{length, 1, 1}),
                                 "box.periodic=[false,true,true]", "fluid.kinematic_viscosity=0.01",
                                 "faces.x_low.velocity=[0.05,0,0]", "faces.x_high.pressure=0"});
    EXPECT_EQ(message_of<RunError>([&] { rig->advance(30'000); }), "no error") << length;
  }
}

// With the pressure of its thermal motion, it would press with 64 kT.
TEST(WallLoad, AThermalFluidAtRestHasNone) {
  const Rig rig(lattice_text,
                {"box.size=[8,8,4]", "box.periodic=[true,true,false]", "run.kT=4e-4"});
  const Estimate force = mean_over_run(rig, 16'000, 2, [&] {
    const Observables seen = rig->observe();
    return (seen.walls[1].force.z - seen.walls[0].force.z) / (2 * 64 * 4e-4);
  });
  EXPECT_NEAR(force.mean, 0, 0.1);
  EXPECT_LT(force.error, 0.03);
}

}  // namespace
}  // namespace seston::test
