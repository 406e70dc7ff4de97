// The number of particle steps in a step of the fluid must not matter.
#include <gtest/gtest.h>

#include "support/figures.hpp"
#include "support/lattice_case.hpp"

namespace seston::test {
namespace {

Overrides with_substeps(int substeps) {
  return {set("fluid.substeps", substeps), set("run.dt", 1.0 / substeps), "box.size=[12,12,12]"};
}

struct Motion {
  double drift;
  std::vector<double> reported;  ///< At each particle step of one of the fluid's.
};

Motion steady_motion(const std::string& particles, const Overrides& overrides, int substeps,
                     bool is_body) {
  const Rig rig(lattice_text + particles, with_substeps(substeps) + overrides);
  const auto frame = [&] { return is_body ? rig->bodies() : rig->particles(); };
  rig->advance(300 * substeps);
  const double start = frame().position[0].x;
  Motion motion{};
  for (int step = 0; step < 2 * substeps; ++step) {
    rig->advance(1);
    motion.reported.push_back(frame().velocity[0].x);
  }
  motion.drift = (frame().position[0].x - start) / 2;
  return motion;
}

void expect_independent(const std::string& particles, const Overrides& overrides,
                        bool is_body = false) {
  const double reference = steady_motion(particles, overrides, 1, is_body).drift;
  for (const int substeps : {2, 3, 4, 7, 10}) {
    const Motion motion = steady_motion(particles, overrides, substeps, is_body);
    EXPECT_NEAR(motion.drift / reference, 1, 0.005) << substeps << " substeps";
    for (const double velocity : motion.reported)
      EXPECT_NEAR(velocity / reference, 1, 0.02) << substeps << " substeps";
  }
}

const Overrides viscous{"fluid.kinematic_viscosity=1",
                        set("fluid.force_density", Double3{-1e-4 / 1728, 0, 0})};

TEST(Substeps, LeaveABeadsDriftAndVelocity) {
  expect_independent(R"(
types.a = {radius = 0.5, force = [1e-4, 0, 0]}
particles.p = {kind = "list", type = "a", positions = [[6.25, 6.25, 6.25]]})",
                     viscous);
}

TEST(Substeps, LeaveThoseOfABeadThatABondPulls) {
  expect_independent(R"(
types.a = {friction = 2}
types.b = {friction = 2, force = [1e-4, 0, 0]}
pairs.tie = {types = ["a", "b"], potential = "lj", epsilon = 0.002, sigma = 1, cutoff = 2.5}
particles.p = {kind = "list", type = "a", positions = [[5, 6.25, 6.25]]}
particles.q = {kind = "list", type = "b", positions = [[6.1225, 6.25, 6.25]]})",
                     viscous);
}

TEST(Substeps, LeaveASpheres) {
  expect_independent(R"(
types.a = {}
particles.p = {kind = "spheres", type = "a", radius = 2.5, force = [1e-4, 0, 0], positions = [[6, 6, 6]]})",
                     viscous, true);
}

const std::string swimmer = R"(
types.a = {friction = 3, thrust = 1e-4, dipole_length = 1}
particles.p = {kind = "list", type = "a", positions = [[6.5, 6.5, 6.5]], orientations = [[1, 0, 0]]})";

TEST(Substeps, LeaveASwimmers) { expect_independent(swimmer, {"fluid.kinematic_viscosity=0.15"}); }

// A swimmer that felt the whole impulse of its tail would be 10% slower at the longer step.
TEST(Substeps, ASwimmersSpeedDoesNotDependOnTheFluidsStep) {
  const auto speed = [](double step) {
    const Rig rig(lattice_text + swimmer, {"box.size=[12,12,12]", "fluid.collision=trt",
                                           set("run.dt", step), "fluid.kinematic_viscosity=0.15"});
    rig->advance(std::llround(200 / step));
    return rig->particles().velocity[0].x;
  };
  expect_one("speed", speed(1) / speed(0.05), 0.02);
}

TEST(Substeps, KeepASwimmersMomentumAtEveryStep) {
  for (const int substeps : {2, 5}) {
    const Rig rig(lattice_text + swimmer,
                  with_substeps(substeps) + Overrides{"fluid.precision=double"});
    for (int step = 0; step < 3 * substeps; ++step) {
      rig->advance(1);
      EXPECT_NEAR(rig->observe().momentum.x, 0, 1e-10) << substeps << " substeps, step " << step;
    }
  }
}

// The error bars are 0.2% for the temperature and 1% for the diffusion.
TEST(Substeps, LeaveTheTemperatureAndTheDiffusion) {
  const std::string gas = lattice_text + R"(
types.a = {friction = 3}
particles.p = {kind = "random", type = "a", count = 60})";
  const auto diffusion = [&](int substeps) {
    const Rig rig(gas, with_substeps(substeps) + Overrides{"run.kT=1e-4", "box.size=[8,8,8]"});
    double squares = 0;
    ParticleFrame before = rig.particles();
    const Estimate heat = mean_over_run(rig, 640, 10 * substeps + 1, [&] {
      const ParticleFrame now = rig.particles();
      double sum = 0;
      for (int i = 0; i < 60; ++i) {
        sum += squared(now.velocity[i]);
        squares += squared(now.position[i] - before.position[i]);
      }
      before = now;
      return sum / (180 * 1e-4);
    });
    expect_one("kT", heat.mean, 0.015);
    return squares / (10 + 1.0 / substeps);
  };
  const double reference = diffusion(1);
  for (const int substeps : {2, 5}) expect_one("diffusion", diffusion(substeps) / reference, 0.04);
}

}  // namespace
}  // namespace seston::test
