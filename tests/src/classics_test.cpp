// Short versions of the validation page's longest rows.
#include <numbers>

#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;

std::string kremer_grest(double sigma, int count, int length) {
  return fmt::format(R"(
pairs.core = {{types = ["bead", "bead"], potential = "wca", epsilon = {0}, sigma = {1}}}
bonds.spine = {{potential = "kremer-grest", k = {2}, r_max = {3}, epsilon = {0}, sigma = {1}}}
particles.p = {{kind = "chains", type = "bead", bond = "spine", count = {4}, length = {5}}}
)",
                     kT, sigma, 30 * kT / (sigma * sigma), 1.5 * sigma, count, length);
}

TEST(Classics, ChainsDiffuseAsKirkwoodSays) {
  constexpr int cells = 16;
  constexpr int length = 6;
  constexpr double radius = 0.4 * spacing;
  const Rig rig(
      fluid_text + kremer_grest(2 * spacing, 8, length),
      {box_of({cells, cells, cells}), set("fluid.kinematic_viscosity", viscosity_of(0.25)),
       set("types.bead.radius", radius), "types.bead.mass=1.5",
       "output={chain_sizes=true,correlations_every=20}"});
  constexpr int samples = 200;
  double inverse_rh = 0;
  for (int sample = 0; sample < samples; ++sample) {
    rig->advance(200);
    inverse_rh += 1 / rig->observe().chain_sizes.value().rh / samples;
  }
  const auto lags = rig->correlations();
  const Double3 growth =
      lags[8].chains.value().squared_displacement - lags[4].chains.value().squared_displacement;
  const double kirkwood = kT / (6 * pi * density * viscosity_of(0.25)) *
                          (1 / (length * radius) + inverse_rh - 2.837 / (cells * spacing));
  expect_one("diffusion",
             (growth.x + growth.y + growth.z) / (6 * (lags[8].time - lags[4].time)) / kirkwood,
             0.1);
}

TEST(Classics, KremerGrestMeltOfTenBeads) {
  constexpr double sigma = 1.1;
  constexpr double mass = 1.3;
  const double tau = sigma * std::sqrt(mass / kT);
  const double edge = sigma * std::cbrt(1500 / 0.85);
  const Rig rig(clock_text + kremer_grest(sigma, 150, 10),
                {set("box.size", Double3{edge, edge, edge}), set("run.dt", 0.01 * tau),
                 set("types.bead.mass", mass), set("types.bead.friction", 0.5 * mass / tau),
                 "output={chain_sizes=true,pressure=true}"});
  rig->advance(4000);
  std::vector<double> ends;
  std::vector<double> gyrations;
  std::vector<double> pressures;
  for (int sample = 0; sample < 320; ++sample) {
    rig->advance(50);
    const Observables seen = rig->observe();
    ends.push_back(seen.chain_sizes.value().re2.value() / (13.1 * sigma * sigma));
    gyrations.push_back(seen.chain_sizes.value().rg2 / (2.2 * sigma * sigma));
    pressures.push_back(seen.pressure.value().mean_diagonal() * std::pow(sigma, 3) / (5.20 * kT));
  }
  expect_one("Re^2", ends, 0.05);
  expect_one("Rg^2", gyrations, 0.05);
  expect_one("pressure", pressures, 0.02);
}

// The velocity's autocorrelation is kT times the response to a unit impulse.
TEST(Classics, AKickedBeadHasALongTimeTail) {
  constexpr int cells = 80;
  const double speed = 1e-4 * lattice.velocity();
  const Rig rig(
      fluid_text + fmt::format("particles.p = {{kind = 'list', type = 'bead', positions = [[1, 2, "
                               "3]], velocities = [[{}, 0, 0]]}}",
                               speed),
      {box_of({cells, cells, cells}), "run.kT=0", "fluid.stencil=4",
       set("fluid.kinematic_viscosity", viscosity_of(1.0 / 6)),
       set("types.bead.mass", 4 * lattice.mass), set("types.bead.friction", friction_of(4))});
  for (const int steps : {40, 16}) {
    rig->advance(steps);
    const double tail = 2.0 / 3 * std::pow(4 * pi / 6 * double(rig->step()), -1.5);
    expect_one("response", rig.particles().velocity[0].x / (4 * speed) / tail, 0.05);
  }
}

// Ten Cate's experiment, on a coarse lattice.
TEST(Classics, ASphereSettlesInOil) {
  const double mass = (1120 - 970) * 4 * pi / 3 * std::pow(0.0075, 3);
  const Rig rig(
      R"(
run = {dt = 1e-3, steps = 0}
box = {size = [0.1, 0.1, 0.16], periodic = [false, false, false]}
fluid = {spacing = 0.0025, density = 970, dynamic_viscosity = 0.373}
types.shell = {}
particles.ball = {kind = "spheres", type = "shell", radius = 0.0075, positions = [[0.05, 0.05, 0.1275]]}
)",
      {set("particles.ball.mass", mass), set("particles.ball.force", Double3{0, 0, -9.81 * mass})});
  double peak = 0;
  for (int sample = 0; sample < 20; ++sample) {
    rig->advance(100);
    peak = std::max(peak, -rig->bodies().velocity[0].z);
  }
  expect_one("peak speed", peak / 0.0360, 0.05);
}

}  // namespace
}  // namespace seston::test
