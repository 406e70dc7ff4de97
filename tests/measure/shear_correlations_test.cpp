// Displacements and velocities about the flow of a shear.
#include <cmath>

#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

/// Langevin theory along x. With tau = mass / friction, the velocity about the flow obeys
/// dc/dt = -c / tau - rate vy + noise. So shear adds rate times the integral of K(u) vy(u) to the
/// displacement about the affine flow, where vy has the autocorrelation kT / mass exp(-|u| / tau).
struct Theory {
  double mass;
  double tau;
  double rate;

  double vacf(double time) const {
    return kT / mass * std::exp(-time / tau) * (1 + std::pow(rate * tau, 2) / 2 * (1 + time / tau));
  }

  double msd(double time) const {
    const auto relaxed = [&](double span) { return tau * (1 - std::exp(-span / tau)); };
    const double du = tau / 200;
    double memory = 0;  // the integral of K(w) exp(-(u - w) / tau) up to u
    double sum = 0;
    for (int n = -3000; (n + 0.5) * du < time; ++n) {
      const double u = (n + 0.5) * du;
      const double weight =
          du * (u < 0 ? -std::exp(u / tau) * relaxed(time) : time - u - relaxed(time - u));
      sum += weight * (2 * memory + weight);
      memory = (memory + weight) * std::exp(-du / tau);
    }
    return kT / mass * (2 * tau * (time - relaxed(time)) + rate * rate * sum);
  }
};

TEST(ShearCorrelations, BeadsAndChainsFollowLangevinTheoryInAnyImage) {
  const std::string text = clock_text + R"(
box.size = [5, 3, 7]
shear = {rate = 6.1, developed = true}
types.free = {mass = 0.9, friction = 9}
types.bound = {mass = 0.9, friction = 9}
bonds.spring = {potential = "harmonic", k = 300, length = 0.4}
particles.free = {kind = "random", type = "free", count = 1000}
particles.dimers = {kind = "chains", type = "bound", bond = "spring", count = 1000, length = 2}
output = {correlations_every = 10, averages_from = 200}
)";
  const Rig rig(text);
  rig->advance(3200);
  for (const CorrelationsAtLag& lag : rig->correlations()) {
    if (lag.steps > 320) break;
    for (const auto& [found, theory] : {std::pair(lag.types[0], Theory{0.9, 0.1, 6.1}),
                                        {lag.chains.value(), Theory{1.8, 0.1, 6.1}}}) {
      EXPECT_NEAR(found.squared_displacement.x, theory.msd(lag.time), 0.05 * theory.msd(lag.time))
          << lag.steps;
      EXPECT_NEAR(found.velocity_product.x, theory.vacf(lag.time), 0.025 * theory.vacf(0))
          << lag.steps;
    }
  }
}

TEST(ShearCorrelations, ASphereThatFollowsTheFlowDoesNotMove) {
  const Rig rig(fluid_text + R"(
types.ball = {}
particles.ball = {kind = "spheres", type = "ball", radius = 1.5, positions = [[1, 19.6, 2]]}
)",
                {box_of({16, 16, 12}), "run.kT=0", "shear={rate=0.1, developed=true}",
                 "output.correlations_every=50"});
  rig->advance(400);
  const CorrelationsAtLag lag = rig->correlations().back();
  const double speed = 0.1 * 2.8;  // in the box; in its own image it is five times that
  EXPECT_LT(lag.types[0].squared_displacement.x, 1e-3 * std::pow(speed * lag.time, 2));
  EXPECT_LT(std::abs(lag.types[0].velocity_product.x), 1e-3 * speed * speed);
}

}  // namespace
}  // namespace seston::test
