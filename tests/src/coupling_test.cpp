// Beads in the fluid against theory.
#include <gtest/gtest.h>

#include <numbers>

#include "src/config/lattice_radius.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;
const std::string one_bead = fluid_text + R"(
types.bead.mass = 0.9
particles.p = {kind = "list", type = "bead", positions = [[1.1, 2.3, 3.2]]}
)";

double periodic_mobility(double radius, int cells, double lattice_viscosity) {
  return (1 / radius - 2.837 / (cells * spacing)) /
         (6 * pi * density * viscosity_of(lattice_viscosity));
}

/// Pulls a bead while a body force holds the fluid back. Returns its mobility over the theory's.
double mobility_ratio(double lattice_force, int stencil, const Overrides& more = {}) {
  constexpr int cells = 20;
  constexpr double viscosity = 0.2;
  constexpr double radius = 0.2 * spacing;
  const double force = lattice_force * lattice.force();
  const Rig rig(
      one_bead,
      Overrides{box_of({cells, cells, cells}), "run.kT=0", set("fluid.stencil", stencil),
                set("fluid.kinematic_viscosity", viscosity_of(viscosity)),
                set("types.bead.radius", radius), set("types.bead.force", Double3{0, 0, force}),
                set("fluid.force_density", Double3{0, 0, -force / std::pow(cells * spacing, 3)})} +
          more);
  rig->advance(500);
  const double start = rig.particles().position[0].z;
  rig->advance(200);
  const double speed = (rig.particles().position[0].z - start) / (200 * dt) - rig->observe().flow.z;
  EXPECT_NEAR(rig.particles().velocity[0].z / speed, 1, 0.005);
  return speed / force / periodic_mobility(radius, cells, viscosity);
}

TEST(Coupling, MobilityForWeakAndStrongForces) {
  for (const double force : {1e-9, 1e-7, 1e-4}) {
    EXPECT_NEAR(mobility_ratio(force, 3), 1, 0.02) << force;
    EXPECT_NEAR(mobility_ratio(force, 4), 1, 0.02) << force;
  }
  EXPECT_NEAR(mobility_ratio(1e-9, 3, {"fluid.precision=double"}), 1, 0.02);
}

// The 2-point stencil is calibrated for the mean over a cell.
TEST(Coupling, TwoPointMobilityOverTheCell) {
  const double offset = 0.5 / std::sqrt(3);  // Gauss points
  double sum = 0;
  for (Index n = 0; n < 8; ++n) {
    const Double3 at = (Region{{}, {2, 2, 2}}.node(n).as<double>() * (2 * offset) +
                        Double3{3, 3, 3} - Double3{offset, offset, offset}) *
                       spacing;
    sum += mobility_ratio(1e-7, 2,
                          {fmt::format("particles.p.positions=[[{},{},{}]]", at.x, at.y, at.z)}) /
           8;
  }
  EXPECT_NEAR(sum, 1, 0.02);
}

TEST(Coupling, LatticeRadiiMatchTheLinearTheory) {
  const std::array plain{0.719, 0.995, 1.327};  // where every mode relaxes in one step
  const std::array trt{0.758, 1.030, 1.356};    // at any viscosity
  for (int stencil = 2; stencil <= 4; ++stencil) {
    EXPECT_NEAR(LatticeRadius({1.0 / 6, 1.0 / 9, false}, stencil)(), plain[stencil - 2], 0.005);
    for (const double viscosity : {0.03, 1.0})
      EXPECT_NEAR(LatticeRadius({viscosity, 1.0 / 9, true}, stencil)(), trt[stencil - 2], 0.005);
  }
}

TEST(Coupling, SameSpeedAfterManyBoxCrossings) {
  const auto speed_at = [](double x) {
    const Rig rig(one_bead, {box_of({8, 8, 8}), "run.kT=0", "types.bead.friction=30",
                             "types.bead.force=[1e-3,0,0]",
                             fmt::format("particles.p.positions=[[{},2,3]]", x)});
    const ParticleFrame start = rig->particles();
    rig->advance(100);
    EXPECT_EQ(start.image[0].x, int(x / (8 * spacing)));
    return rig->particles().position[0].x - start.position[0].x;
  };
  EXPECT_NEAR(speed_at(1 + 100000 * 8 * spacing) / speed_at(1), 1, 1e-6);
}

TEST(Coupling, DiffusionObeysEinstein) {
  constexpr int cells = 16;
  constexpr double radius = 0.15 * spacing;
  constexpr int lag = 150;
  const Rig rig(
      fluid_text +
          "types.bead.mass = 0.5\nparticles.p = {kind = 'random', type = 'bead', count = 128}\n",
      {box_of({cells, cells, cells}), set("fluid.kinematic_viscosity", viscosity_of(0.2)),
       set("types.bead.radius", radius)});
  std::vector<std::vector<Double3>> path;
  for (int sample = 0; sample < 400; ++sample) {
    rig->advance(lag);
    path.push_back(rig.particles().position);
  }
  // The growth from one lag to two leaves out the time in which the flow builds up.
  std::vector<double> slopes;
  for (std::size_t t = 0; t + 2 < path.size(); ++t) {
    double growth = 0;
    for (std::size_t i = 0; i < path[t].size(); ++i) {
      const Double3 one = path[t + 1][i] - path[t][i];
      const Double3 two = path[t + 2][i] - path[t][i];
      growth += (dot(two, two) - dot(one, one)) / double(path[t].size());
    }
    slopes.push_back(growth / (6 * lag * dt) / (kT * periodic_mobility(radius, cells, 0.2)));
  }
  const auto [ratio, error] = estimate(slopes);
  EXPECT_NEAR(ratio, 1, 0.03);
  EXPECT_LT(error, 0.01);
}

struct Temperatures {
  Estimate particles;
  Estimate fluid;
};

Temperatures temperatures(const Rig& rig, int steps) {
  std::vector<double> particles;
  std::vector<double> fluid;
  rig->advance(steps / 10);
  for (int step = 0; step < steps; step += 2) {
    rig->advance(2);
    const Observables seen = rig->observe();
    particles.push_back(seen.particle_kT / kT);
    fluid.push_back(seen.fluid_kT / kT);
  }
  return {estimate(particles), estimate(fluid)};
}

struct Gas {
  double beads_a_node;
  double rate;  ///< friction dt / mass
  double mass;  ///< in nodes
  int stencil;
  int steps;
};

class GasTemperature : public testing::TestWithParam<Gas> {};

TEST_P(GasTemperature, IsRightForBeadsAndFluid) {
  const Gas gas = GetParam();
  const Rig rig(fluid_text + "particles.p = {kind = 'random', type = 'bead'}\n",
                {box_of({12, 12, 12}), set("particles.p.count", int(1728 * gas.beads_a_node)),
                 set("fluid.stencil", gas.stencil), set("types.bead.mass", gas.mass * lattice.mass),
                 set("types.bead.friction", friction_of(gas.rate * gas.mass))});
  const auto [particles, fluid] = temperatures(rig, gas.steps);
  EXPECT_NEAR(particles.mean, 1, 0.005);
  EXPECT_NEAR(fluid.mean, 1, 0.005);
  EXPECT_LT(std::max(particles.error, fluid.error), 0.0016);
}

INSTANTIATE_TEST_SUITE_P(Coupling, GasTemperature,
                         testing::Values(Gas{0.1, 0.2, 1.2, 3, 20000}, Gas{0.1, 1, 1.2, 2, 8000},
                                         Gas{1, 0.05, 1.2, 2, 12000}, Gas{1, 0.2, 1.2, 3, 4000},
                                         Gas{1, 1, 1.2, 2, 2000}, Gas{1, 1, 1.2, 3, 2000},
                                         Gas{1, 1, 0.3, 4, 1500}, Gas{1, 1, 10, 2, 1500},
                                         Gas{3, 5, 1.2, 2, 1200}));

TEST(Coupling, TemperatureOfAMelt) {
  const Rig rig(fluid_text + R"(
types.bead = {mass = 0.93, friction = 46}
pairs.beads = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
bonds.spine = {potential = "kremer-grest", k = 130, r_max = 0.99, epsilon = 1.9, sigma = 0.66}
particles.melt = {kind = "chains", type = "bead", bond = "spine", count = 35, length = 50}
)",
                {box_of({12, 12, 12})});
  const auto [particles, fluid] = temperatures(rig, 3000);
  EXPECT_NEAR(particles.mean, 1, 0.01);
  EXPECT_NEAR(fluid.mean, 1, 0.01);
  EXPECT_LT(std::max(particles.error, fluid.error), 0.002);
}

TEST(Coupling, MomentumBalancesAtEveryStep) {
  for (const Overrides& variant :
       {Overrides{}, Overrides{"types.bead.friction=900"}, Overrides{"fluid.precision=double"}}) {
    const Rig rig(fluid_text + chains_text,
                  Overrides{box_of({12, 13, 14}), "fluid.force_density=[0.02,0,-0.01]"} + variant);
    constexpr double nodes = 12 * 13 * 14;
    constexpr int steps = 1500;
    const Double3 drive =
        (Double3{3, -2, 1} * 100 + Double3{0.02, 0, -0.01} * (nodes * std::pow(spacing, 3))) * dt;
    const Observables start = rig->observe();
    Observables last = start;
    for (int step = 0; step < steps; ++step) {
      rig->advance(1);
      const Observables now = rig->observe();
      const Double3 lost = (now.momentum - last.momentum - drive) / lattice.momentum();
      ASSERT_LT(std::sqrt(dot(lost, lost)) / nodes, 3e-10)
          << "step " << step;  // one step's rounding
      last = now;
    }
    const Double3 drift =
        (last.momentum - start.momentum - drive * steps) / (lattice.momentum() * nodes * steps);
    EXPECT_LT(std::sqrt(dot(drift, drift)), 1e-11);
  }
}

TEST(Coupling, MomentumLastsWithoutForces) {
  const Rig rig(fluid_text + chains_text, {box_of({12, 13, 14}), "types.ion.force=[0,0,0]"});
  const Observables start = rig->observe();
  rig->advance(20000);
  const Observables end = rig->observe();
  constexpr double node_steps = 12 * 13 * 14 * 20000;
  EXPECT_LT(std::abs(end.mass - start.mass) / lattice.mass / node_steps, 1e-12);
  for (int a = 0; a < 3; ++a)
    EXPECT_LT(std::abs(end.momentum[a]) / lattice.momentum() / node_steps, 1e-12);
}

TEST(Coupling, SameProblemInSiUnits) {
  const auto run = [](double metre, double second, double kilogram) {
    const double joule = kilogram * metre * metre / (second * second);
    const double newton = joule / metre;
    const std::string text = fmt::format(
        R"(
run = {{dt = {0}, steps = 0, kT = {1}}}
box.size = [{2}, {2}, {2}]
fluid = {{spacing = {3}, density = {4}, dynamic_viscosity = {5}, force_density = [0, {6}, 0]}}
types.bead = {{mass = {7}, radius = {8}, force = [{9}, 0, 0]}}
pairs.beads = {{types = ["bead", "bead"], potential = "wca", epsilon = {1}, sigma = {10}}}
bonds.spine = {{potential = "fene", k = {11}, r_max = {12}}}
particles.p = {{kind = "chains", type = "bead", bond = "spine", count = 3, length = 8}}
)",
        dt * second, kT * joule, 7 * metre, 0.7 * metre, density * kilogram / std::pow(metre, 3),
        14 * kilogram / (metre * second), 0.3 * newton / std::pow(metre, 3), 0.9 * kilogram,
        0.1 * metre, 2 * newton, 0.66 * metre, 130 * newton / metre, 0.99 * metre);
    const Rig rig(text, {"fluid.precision=single"});
    rig->advance(50);
    const Observables seen = rig->observe();
    return std::array{seen.particle_kT / joule,
                      seen.fluid_kT / joule,
                      seen.bond_energy / joule,
                      seen.mass / kilogram,
                      seen.momentum.x / (newton * second),
                      seen.flow.y * second / metre,
                      rig.particles().position[5].z / metre};
  };
  const auto reduced = run(1, 1, 1);
  const auto si = run(1.3e-8, 7e-9, 1.1e-21);
  for (std::size_t k = 0; k < si.size(); ++k) EXPECT_NEAR(si[k] / reduced[k], 1, 1e-4) << k;
}

}  // namespace
}  // namespace seston::test
