// The fluid against theory.
#include <gtest/gtest.h>

#include <complex>
#include <numbers>

#include "kernels/fluid/moments.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;

Double3 node_position(const FluidFrame& frame, Index n) {
  return (frame.region.node(n).as<double>() + Double3{0.5, 0.5, 0.5}) * spacing;
}

/// The viscosity from the decay of a transverse wave, over the viscosity that was set.
double viscosity_ratio(const Int3& cells, const Double3& waves, const Double3& flow,
                       double lattice_viscosity, const std::string& precision) {
  const double viscosity = viscosity_of(lattice_viscosity);
  const Rig rig(fluid_text, {box_of(cells), "run.kT=0", set("fluid.kinematic_viscosity", viscosity),
                             "fluid.precision=" + precision});
  const Double3 k =
      Double3{waves.x / cells.x, waves.y / cells.y, waves.z / cells.z} * (2 * pi / spacing);
  rig.set_flow([&](const Double3& r) { return flow * std::sin(dot(k, r)); });
  const auto amplitude_after = [&](int steps) {
    rig->advance(steps);
    const FluidFrame frame = rig.fluid();
    double sum = 0;
    for (Index n = 0; n < frame.velocity.size(); ++n)
      sum += dot(frame.velocity[n], flow) * std::sin(dot(k, node_position(frame, n)));
    return sum;
  };
  const double first = amplitude_after(60);
  return std::log(first / amplitude_after(100)) / (viscosity * dot(k, k) * 100 * dt);
}

TEST(Fluid, ShearWaveAlongEachAxis) {
  for (const char* precision : {"mixed", "single", "double"}) {
    for (const double viscosity : {0.01, 0.1, 0.3}) {
      EXPECT_NEAR(viscosity_ratio({64, 2, 3}, {1, 0, 0}, {0, 0.3, 0}, viscosity, precision), 1,
                  0.005);
      EXPECT_NEAR(viscosity_ratio({3, 64, 2}, {0, 1, 0}, {0, 0, 0.3}, viscosity, precision), 1,
                  0.005);
      EXPECT_NEAR(viscosity_ratio({2, 3, 64}, {0, 0, 1}, {0.3, 0, 0}, viscosity, precision), 1,
                  0.005);
    }
  }
}

TEST(Fluid, ShearWaveAlongDiagonals) {
  EXPECT_NEAR(viscosity_ratio({64, 64, 2}, {1, 1, 0}, {0.3, -0.3, 0}, 0.03, "single"), 1, 0.005);
  EXPECT_NEAR(viscosity_ratio({64, 64, 64}, {1, 1, 1}, {0.3, 0, -0.3}, 0.03, "mixed"), 1, 0.005);
}

TEST(Fluid, SoundIsDampedByBothViscosities) {
  const double shear = viscosity_of(0.05);
  const double bulk = viscosity_of(0.2);
  const Rig rig(fluid_text, {box_of({2, 2, 100}), "run.kT=0", set("fluid.bulk_viscosity", bulk)});
  const double k = 2 * pi / (100 * spacing);
  rig.set_flow([&](const Double3& r) { return Double3{0, 0, 0.01 * std::sin(k * r.z)}; });
  const auto energy_after = [&](int steps) {
    rig->advance(steps);
    const FluidFrame frame = rig.fluid();
    double sum = 0;
    for (Index n = 0; n < frame.density.size(); ++n)
      sum += std::pow(frame.velocity[n].z / lattice.velocity(), 2) +
             std::pow(frame.density[n] / density - 1, 2) / 3;
    return sum;
  };
  const int periods = 1732;  // ten of them
  const double first = energy_after(173);
  EXPECT_NEAR(
      std::log(first / energy_after(periods)) / ((4 * shear / 3 + bulk) * k * k * periods * dt), 1,
      0.01);
}

/// Adds the power of each Fourier mode of a cubic field to its shell of wave numbers.
class Shells {
 public:
  static constexpr int edge = 12;
  static constexpr int count = 4;

  void add(std::vector<std::complex<double>> field) {
    std::array<std::complex<double>, edge> turn{};
    for (int n = 0; n < edge; ++n) turn[n] = std::polar(1.0, 2 * pi * n / edge);
    // Each round transforms the fastest axis and makes it the slowest.
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<std::complex<double>> next(field.size());
      for (int row = 0; row < edge * edge; ++row)
        for (int k = 0; k < edge; ++k)
          for (int n = 0; n < edge; ++n)
            next[k * edge * edge + row] += field[row * edge + n] * turn[k * n % edge];
      field = next;
    }
    for (Index n = 1; n < field.size(); ++n) {
      Int3 k = Region{{}, {edge, edge, edge}}.node(n);
      for (int a = 0; a < 3; ++a) k[a] = std::min(k[a], edge - k[a]);
      const int shell = std::clamp(int(std::sqrt(dot(k, k)) / 2) - 1, 0, count - 1);
      power_[shell] += std::norm(field[n]) / double(field.size());
      ++modes_[shell];
    }
  }
  double mean(int shell) const { return power_[shell] / modes_[shell]; }

 private:
  std::array<double, count> power_{};
  std::array<double, count> modes_{};
};

// The error bars are 0.05% for the totals, and at most 0.25% for a shell.
TEST(Fluid, EquipartitionAtEveryWaveNumber) {
  for (const char* precision : {"mixed", "single", "double"}) {
    const Rig rig(fluid_text, {box_of({12, 12, 12}), std::string("fluid.precision=") + precision});
    const double velocity_unit = std::sqrt(kT / lattice.mass);
    const double density_unit = density * velocity_unit / (lattice.velocity() / std::sqrt(3));
    Shells velocity;
    Shells mass;
    std::vector<double> reported;
    std::vector<double> density_variance;
    for (int sample = 0; sample < 2000; ++sample) {
      rig->advance(9);
      reported.push_back(rig->observe().fluid_kT / kT);
      const FluidFrame frame = rig.fluid();
      std::vector<std::complex<double>> field(frame.density.size());
      for (Index n = 0; n < field.size(); ++n)
        field[n] = frame.velocity[n][sample % 3] / velocity_unit;
      velocity.add(field);
      double squares = 0;
      for (Index n = 0; n < field.size(); ++n)
        squares += std::norm(field[n] = (frame.density[n] - density) / density_unit);
      density_variance.push_back(squares / double(field.size() - 1));
      mass.add(field);
    }
    EXPECT_NEAR(estimate(reported).mean, 1, 0.005) << precision;
    EXPECT_LT(estimate(reported).error, 0.001);
    EXPECT_NEAR(estimate(density_variance).mean, 1, 0.005) << precision;
    for (int shell = 0; shell < Shells::count; ++shell) {
      EXPECT_NEAR(velocity.mean(shell), 1, 0.01) << precision << ", shell " << shell;
      EXPECT_NEAR(mass.mean(shell), 1, 0.01) << precision << ", shell " << shell;
    }
  }
}

TEST(Fluid, StartsInEquilibriumWithNoMomentum) {
  const Observables start = Rig(fluid_text, {box_of({60, 50, 40})})->observe();
  EXPECT_NEAR(start.fluid_kT / kT, 1, 0.01);  // the error bar is 0.24%
  EXPECT_NEAR(start.mass / (120000 * lattice.mass), 1, 1e-11);
  EXPECT_LT(std::sqrt(dot(start.momentum, start.momentum)) / lattice.momentum() / 120000, 1e-11);
}

// Noise with a mean of half a step of its bytes would be 100 error bars off.
TEST(Fluid, NoiseLeavesNoMeanStress) {
  const Rig rig(fluid_text, {box_of({16, 16, 16}), "fluid.precision=single"});
  std::array<std::vector<double>, stress_mode_count> means;
  for (int sample = 0; sample < 1600; ++sample) {
    rig->advance(3);
    const FluidSlab slab = rig->snapshot().fluid;
    const auto* const stress = reinterpret_cast<const float*>(slab.stress.data());
    for (auto& series : means) series.push_back(0);
    for (int n = 0; n < 4096 * stress_mode_count; ++n)
      means[n % stress_mode_count].back() += stress[n] / 4096.0;
  }
  for (int mode = xx_yy_zz; mode < stress_mode_count; ++mode) {
    const auto [mean, error] = estimate(means[mode]);
    EXPECT_NEAR(mean, 0, 4 * error) << "mode " << mode;
    EXPECT_LT(error, 2e-5);
  }
}

TEST(Fluid, MassAndMomentumLastAMillionSteps) {
  constexpr double node_steps = 16 * 2 * 2 * 1e6;
  const Rig rig(fluid_text, {box_of({16, 2, 2})});
  const Observables start = rig->observe();
  rig->advance(1'000'000);
  const Observables end = rig->observe();
  EXPECT_LT(std::abs(end.mass - start.mass) / lattice.mass / node_steps, 1e-12);
  for (int a = 0; a < 3; ++a)
    EXPECT_LT(std::abs(end.momentum[a] - start.momentum[a]) / lattice.momentum() / node_steps,
              1e-12);
}

TEST(Fluid, WeakBodyForcesAreDelivered) {
  constexpr int steps = 4000;
  for (const double force : {1e-9, 1e-6}) {
    for (const Overrides& state :
         {Overrides{}, Overrides{"fluid.precision=single"}, Overrides{"run.kT=0"}}) {
      const Double3 given = Double3{1, -2, 0} * force;
      const Rig rig(fluid_text,
                    state + Overrides{box_of({16, 12, 10}),
                                      set("fluid.force_density", given * force_density_of(1))});
      const Double3 before = rig->observe().momentum;
      rig->advance(steps);
      const Double3 gained =
          (rig->observe().momentum - before) / (lattice.momentum() * 1920 * steps);
      // Without noise, all nodes round alike, by a part of the momentum that they have gained.
      const double tolerance = rig.settings().run.kT > 0 ? 1e-11 : 1e-4 * force;
      for (int a = 0; a < 3; ++a) EXPECT_NEAR(gained[a], given[a], tolerance);
    }
  }
}

TEST(Fluid, FlowUnderABodyForceStartsFromRest) {
  const Rig rig(fluid_text, {box_of({4, 4, 4}), "run.kT=0", "fluid.force_density=[0,0.3,0]"});
  EXPECT_NEAR(rig->observe().flow.y, 0, 1e-10);
  rig->advance(50);
  EXPECT_NEAR(rig->observe().flow.y / (0.3 / density * 50 * dt), 1, 1e-5);
  EXPECT_NEAR(rig.fluid().velocity[5].y / (0.3 / density * 50 * dt), 1, 1e-5);
}

}  // namespace
}  // namespace seston::test
