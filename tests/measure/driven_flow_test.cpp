// Temperatures and stresses of flows: the flow is no heat, and the noise obeys Green and Kubo.
#include <gtest/gtest.h>

#include <cmath>

#include "support/figures.hpp"
#include "support/lattice_case.hpp"

namespace seston::test {
namespace {

constexpr double heat = 2e-5;  // The flows are several times as fast as thermal motion.

const std::string beads = R"(
types.a = {friction = 0.3}
particles.a = {kind = "random", type = "a", count = 150}
)";
const std::string slit = "box = {size = [8, 8, 12], periodic = [true, true, false]}\n";
const std::string couette =
    slit + "faces = {z_low.velocity = [-0.025, 0, 0], z_high.velocity = [0.025, 0, 0]}\n";

struct Means {
  std::vector<double> fluid_kT, particle_kT, fluid_normal_stress, particle_normal_stress;
  std::vector<ProfileBin> profile;
};

Means run(const std::string& text, const Overrides& overrides = {}, int samples = 800) {
  const Rig rig(text, Overrides{set("run.kT", heat), "output.pressure=true",
                                "output.profile_every=10", "output.profile_axis='x'",
                                "output.profile_bins=2", "output.averages_from=800"} +
                          overrides);
  rig->advance(800);
  Means means;
  for (int sample = 0; sample < samples; ++sample) {
    rig->advance(10);
    const Observables seen = rig->observe();
    means.fluid_kT.push_back(seen.fluid_kT / heat);
    means.particle_kT.push_back(seen.particle_kT / heat);
    if (const auto& p = seen.fluid_pressure)
      means.fluid_normal_stress.push_back((p->diagonal.x - p->diagonal.z) / heat);
    if (const auto& p = seen.pressure)
      means.particle_normal_stress.push_back(p->diagonal.x / p->mean_diagonal());
  }
  means.profile = rig->profile();
  return means;
}

void expect_no_heat(const Means& means) {
  expect_one("fluid_kT", means.fluid_kT, 0.006);
  expect_one("particle_kT", means.particle_kT, 0.015);
  // The flow's own flux would make 10 or more. The lattice leaves 0.4 (spacing x rate)^2.
  EXPECT_NEAR(estimate(means.fluid_normal_stress).mean, 0, 0.5);
  for (const ProfileBin& bin : means.profile) {
    EXPECT_NEAR(bin.fluid->kT / heat, 1, 0.01);
    EXPECT_NEAR(bin.types[0].kT / heat, 1, 0.02);
  }
}

TEST(DrivenTemperature, BetweenSlidingWalls) {
  const Means means = run(lattice_text + couette + beads);
  expect_no_heat(means);
  EXPECT_NEAR(estimate(means.particle_normal_stress).mean, 1, 0.02);
}

TEST(DrivenTemperature, InAPipe) {
  expect_no_heat(run(lattice_text + beads + R"(box.size = [8, 12, 12]
solids.pipe = {shape = "cylinder", center = [0, 6, 6], axis = [1, 0, 0], radius = 5.5, invert = true})",
                     {"fluid.force_density=[4e-4,0,0]", "fluid.stencil=2"}));
}

TEST(DrivenTemperature, InShear) {
  expect_no_heat(run(lattice_text + beads + "box.size = [10, 10, 8]\nshear.rate = 0.004"));
}

TEST(DrivenTemperature, PastAPostAndThroughAnOutlet) {
  const Means means =
      run(lattice_text + R"(box = {size = [12, 1, 12], periodic = [false, true, false]}
faces = {x_low.velocity = [0.01, 0, 0], x_high.pressure = 0}
solids.post = {shape = "cylinder", center = [5, 0, 6], axis = [0, 1, 0], radius = 2})",
          {"output.profile_bins=12", "fluid.kinematic_viscosity=0.05"}, 6400);
  expect_one("fluid_kT", means.fluid_kT, 0.006);
  for (const ProfileBin& bin : means.profile)
    EXPECT_NEAR(bin.fluid->kT / heat, 1, 0.015) << bin.position;
}

TEST(DrivenTemperature, OfPulledBeadsAndSwimmers) {
  const std::string box = "box.size = [9, 9, 9]\n";
  for (const int substeps : {1, 4}) {
    const Overrides steps{set("fluid.substeps", substeps), set("run.dt", 1.0 / substeps)};
    expect_one("pulled",
               run(lattice_text + box + beads,
                   steps + Overrides{"types.a.force=[2e-3,0,0]", "particles.a.count=27",
                                     set("fluid.force_density", Double3{-2e-3 / 27, 0, 0})},
                   3200)
                   .particle_kT,
               0.025);
  }
  expect_one("swimmers",
             run(lattice_text + box + beads,
                 {"types.a.thrust=2e-3", "types.a.dipole_length=2", "particles.a.count=27"}, 3200)
                 .particle_kT,
             0.025);
  expect_one("a lone bead",
             run("run = {dt = 1, steps = 0}\n" + box + beads,
                 {"types.a.force=[2e-3,0,0]", "particles.a.count=1"}, 32'000)
                 .particle_kT,
             0.025);
}

TEST(DrivenTemperature, OfSpheresThatTheFlowCarriesAndTurns) {
  const Means means = run(lattice_text + R"(box.size = [12, 12, 12]
shear.rate = 0.003
types.s = {}
particles.s = {kind = "spheres", type = "s", radius = 2, count = 5})",
                          {"fluid.kinematic_viscosity=0.03"}, 1280);
  expect_one("particle_kT", means.particle_kT, 0.04);
}

// Just after friction they lag behind their drift, by more than their thermal speed.
TEST(DrivenTemperature, OfWhatATrapDragsOrHolds) {
  const std::string trap = "trap_stiffness = 0.05, trap_center = [6, 6, 6]";
  expect_one("a bead",
             run("run = {dt = 1, steps = 0}\nbox.size = [12, 12, 12]\ntypes.a = {friction = 1.5, "
                 "trap_velocity = [0.01, 0, 0], " +
                     trap + R"(}
particles.a = {kind = "list", type = "a", positions = [[6, 6, 6]]})",
                 {}, 16'000)
                 .particle_kT,
             0.025);
  expect_one("a sphere",
             run(lattice_text + "box.size = [12, 12, 12]\ntypes.s = {" + trap + R"(}
particles.s = {kind = "spheres", type = "s", radius = 2.5, positions = [[6, 6, 6]]})",
                 {"fluid.force_density=[2e-5,0,0]"}, 1600)
                 .particle_kT,
             0.06);
}

// Without the noise of the collision, the integral gives a quarter of it or less.
TEST(GreenKubo, TheFluidsStressGivesItsViscosity) {
  for (const double viscosity : {0.05, 1.0 / 6, 0.6}) {
    const Rig rig(lattice_text, {"box.size=[4,4,4]", "run.kT=1e-5", "output.pressure=true",
                                 set("fluid.kinematic_viscosity", viscosity)});
    std::vector<Double3> stress;
    for (int step = 0; step < 48'000; ++step) {
      rig->advance(1);
      stress.push_back(rig->observe().fluid_pressure->shear);
    }
    std::vector<double> integrals;
    constexpr std::size_t lags = 14;
    for (std::size_t t = 0; t + lags < stress.size(); ++t) {
      Double3 later = stress[t] / 2;
      for (std::size_t lag = 1; lag <= lags; ++lag) later += stress[t + lag];
      integrals.push_back(64 * dot(stress[t], later) / (3 * 1e-5 * viscosity));
    }
    expect_one(fmt::format("viscosity {:.3}", viscosity), integrals, 0.06);
  }
}

}  // namespace
}  // namespace seston::test
