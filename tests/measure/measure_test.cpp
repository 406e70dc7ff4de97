// The measurements against theory, and for equal bits across ranks and restarts.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "io/scratch_folder.hpp"
#include "kernels/analysis/pressure.hpp"
#include "kernels/core/launch.hpp"
#include "seston/context.hpp"
#include "src/analysis/measurements.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/make_update.hpp"
#include "src/run/columns.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using std::numbers::pi;

/// A rig on the first rank alone.
void measure(const std::string& text, const Overrides& overrides,
             const std::function<void(const Rig&, Simulation&)>& work,
             const std::function<Double3(const Double3&)>& flow = {}) {
  on_ranks(1, [&](const Communicator& alone) {
    const Rig rig(text, overrides, test_placement(), alone);
    if (flow) rig.set_flow(flow);
    work(rig, *rig);
    return 0;
  });
}

double total(const Double3& v) { return v.x + v.y + v.z; }

double langevin_msd(double mass, double friction, double time) {
  return 6 * kT / friction * (time - mass / friction * (1 - std::exp(-friction * time / mass)));
}

const std::string gas_text = clock_text + R"(
box.size = [5, 6, 7]
types.light = {mass = 0.9, friction = 9}
types.heavy = {mass = 2.5, friction = 12}
particles.a = {kind = "random", type = "light", count = 600}
particles.b = {kind = "random", type = "heavy", count = 900}
)";

TEST(Correlations, LangevinBeadsFollowOrnsteinAndUhlenbeck) {
  measure(gas_text, {"output.correlations_every=3"}, [](const Rig& rig, Simulation& measured) {
    measured.advance(1800);
    const auto table = measured.correlations();
    ASSERT_EQ(table.back().steps, 3 * 512);
    for (const CorrelationsAtLag& lag : table) {
      for (const int k : {0, 1}) {
        const double mass = *rig.settings().types[k].mass;
        const double friction = *rig.settings().types[k].friction;
        const double msd = langevin_msd(mass, friction, lag.time);
        const double tolerance = lag.origins > 10 ? 0.03 : 0.12;
        EXPECT_NEAR(total(lag.types[k].squared_displacement), msd, tolerance * msd) << lag.steps;
        EXPECT_NEAR(total(lag.types[k].velocity_product) * mass / (3 * kT),
                    std::exp(-friction * lag.time / mass), tolerance);
      }
    }
  });
}

TEST(Correlations, AreRefusedWithTheirSizeIfTheyCannotFit) {
  measure(gas_text, {}, [](const Rig& rig, Simulation&) {
    const_cast<Binding&>(rig.engine().binding).memory_share =
        rig.engine().domain.device.usage.peak_bytes + 1'000'000;
    Case settings = rig.settings();
    settings.output.correlations_every = 1;
    settings.run.steps = 1 << 20;
    EXPECT_THAT(message_of<InputError>([&] { Measurements(rig.engine(), settings).start(); }),
                testing::HasSubstr("1048577 samples takes a further 0.00562 GB"));
  });
}

TEST(Chains, RouseChainsHaveTheirSizesAndDiffusion) {
  const std::string text = clock_text + R"(
box.size = [3.5, 4, 4.5]
types.bead = {mass = 0.2, friction = 1.5}
bonds.spring = {potential = "harmonic", k = 60, length = 0}
particles.a = {kind = "chains", type = "bead", bond = "spring", count = 200, length = 12}
output = {chain_sizes = true, pressure = true, correlations_every = 50, averages_from = 1000}
)";
  measure(text, {}, [](const Rig&, Simulation& measured) {
    constexpr double beads = 12;
    constexpr double bond2 = 3 * kT / 60;
    constexpr int samples = 60;
    measured.advance(1000);
    double rg2 = 0;
    double re2 = 0;
    double inverse_rh = 0;
    double pressure = 0;
    for (int k = 0; k < samples; ++k) {
      measured.advance(50);
      const Observables seen = measured.observe();
      rg2 += seen.chain_sizes->rg2 / samples;
      re2 += *seen.chain_sizes->re2 / samples;
      inverse_rh += 1 / seen.chain_sizes->rh / samples;
      pressure += seen.pressure->mean_diagonal() / samples;
    }
    double kirkwood = 0;
    for (int n = 1; n < beads; ++n)
      kirkwood += 2 * (beads - n) * std::sqrt(6 / (pi * n * bond2)) / (beads * beads);
    EXPECT_NEAR(re2 / ((beads - 1) * bond2), 1, 0.05);
    EXPECT_NEAR(rg2 / ((beads * beads - 1) / (6 * beads) * bond2), 1, 0.04);
    EXPECT_NEAR(inverse_rh / kirkwood, 1, 0.015);
    // The virial of the springs cancels all but one bead's share.
    EXPECT_NEAR(pressure / (200 * kT / (3.5 * 4 * 4.5)), 1, 0.15);
    const CorrelationsAtLag lag = measured.correlations().at(4);
    EXPECT_NEAR(
        total(lag.chains->squared_displacement) / langevin_msd(beads * 0.2, beads * 1.5, lag.time),
        1, 0.06);
  });
}

TEST(Pressure, OfLammpsMeltIsLammpsOwn) {
  const std::filesystem::path file = SESTON_SOURCE_DIR "/../shared/inputs/data.chain";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "needs " << file;
  measure(lammps_melt_text, {"particles.melt.file='" + file.string() + "'", "output.pressure=true"},
          [](const Rig&, Simulation& measured) {
            EXPECT_NEAR(measured.observe().pressure->mean_diagonal(), 4.6721833, 1e-5);
          });
}

TEST(Pressure, OfAUniformFlowIsZero) {
  const Double3 u{3, -2, 1.5};
  measure(fluid_text,
          {box_of({6, 5, 7}), "run.kT=0", set("fluid.initial_velocity", u), "output.pressure=true"},
          [&](const Rig&, Simulation& measured) {
            measured.advance(3);
            const SymmetricTensor flux = *measured.observe().fluid_pressure;
            for (int a = 0; a < 3; ++a) {
              EXPECT_NEAR(flux.diagonal[a], 0, 1e-3);
              EXPECT_NEAR(flux.shear[a], 0, 1e-3);
            }
          });
}

/// A mean strain rate is zero in a periodic box, so this looks at single nodes.
TEST(Pressure, OfAWaveHasNewtonsViscousStress) {
  constexpr int cells = 32;
  constexpr double k = 2 * pi / (cells * spacing);
  const auto flow = [](const Double3& at) {
    return Double3{1, -1, 0} * (1e-3 * std::sin(k * (at.x + at.y)));
  };
  const auto shear = [](const Double3& at) { return Double3{1e-3 * std::sin(k * at.y), 0, 0}; };
  for (const bool is_oblique : {false, true}) {
    const auto check = [&](const Rig& rig, Simulation& measured) {
      measured.advance(100);
      const FluidFrame frame = rig.fluid();
      const auto u = [&](int x, int y) { return frame.velocity[x + cells * y].x; };
      const double slope = (u(1, 2) - u(1, 0)) * k / (2 * std::sin(k * spacing));
      NodeStore& nodes = rig.engine().fluid->nodes();
      const FluidPressure<DoubleFormat> terms{make_update<DoubleFormat, true, true>(
          rig.engine().model, nodes, nodes, rig.engine().present(), nullptr)};
      const auto first = [&](Index count) {
        return sum_each(rig.engine().domain.device, count, terms);
      };
      const int term = is_oblique ? 0 : 3;
      const double stress = (first(cells + 2)[term].value() - first(cells + 1)[term].value()) *
                            lattice.energy() / std::pow(spacing, 3);
      EXPECT_NEAR(stress / (-density * viscosity_of(0.05) * slope), is_oblique ? 2 : 1, 0.03);
    };
    const Overrides overrides{box_of({cells, cells, 5}), "run.kT=0", "fluid.precision='double'"};
    is_oblique ? measure(fluid_text, overrides, check, flow)
               : measure(fluid_text, overrides, check, shear);
  }
}

TEST(Profile, AveragesADecayingShearWaveAlongEachAxis) {
  for (const int axis : {0, 1, 2}) {
    Int3 cells{5, 6, 7};
    cells[axis] = 48;
    const double k = 2 * pi / (48 * spacing);
    const int along = (axis + 1) % 3;
    const auto flow = [&](const Double3& at) {
      Double3 u{};
      u[along] = 2 * std::sin(k * at[axis]);
      return u;
    };
    const auto check = [&](const Rig&, Simulation& measured) {
      measured.advance(410);
      double decay = 0;
      for (const int step : {200, 300, 400})
        decay += std::exp(-viscosity_of(0.05) * k * k * step * dt) / 3;
      ASSERT_EQ(measured.profile().size(), 24);
      for (const ProfileBin& bin : measured.profile()) {
        EXPECT_EQ(bin.samples, 3);
        EXPECT_NEAR(bin.fluid->velocity[along],
                    2 * decay * std::sin(k * bin.position) * std::cos(k * spacing / 2), 0.01);
        EXPECT_NEAR(bin.fluid->density, density, 1e-5);
        EXPECT_NEAR(bin.fluid->kT, 0, 1e-9);
      }
    };
    measure(fluid_text + "output = {profile_every = 100, profile_bins = 24, averages_from = 101}",
            {box_of(cells), "run.kT=0", fmt::format("output.profile_axis='{}'", "xyz"[axis])},
            check, flow);
  }
}

TEST(Profile, HasTheTemperatureAboutTheFlow) {
  const Overrides keys{"output.profile_every=4", "output.profile_axis='y'",
                       "output.profile_bins=4"};
  measure(fluid_text, keys + Overrides{box_of({8, 6, 10}), "fluid.initial_velocity=[5,0,0]"},
          [](const Rig&, Simulation& measured) {
            measured.advance(1600);
            for (const ProfileBin& bin : measured.profile()) {
              EXPECT_NEAR(bin.fluid->kT / kT, 1, 0.03);
              EXPECT_NEAR(bin.fluid->velocity.x, 5, 0.1);
            }
          });
  measure(gas_text, keys + Overrides{"types.light.force=[90,0,0]", "output.averages_from=200"},
          [](const Rig&, Simulation& measured) {
            measured.advance(1600);
            for (const ProfileBin& bin : measured.profile()) {
              EXPECT_NEAR(bin.types[0].velocity.x, 90.0 / 9, 0.1);
              EXPECT_NEAR(bin.types[0].kT / kT, 1, 0.04);
              EXPECT_NEAR(bin.types[1].kT / kT, 1, 0.04);
              EXPECT_NEAR(bin.types[1].density * 5 * 6 * 7 / 900, 1, 0.15);
            }
          });
}

std::uint64_t digest(Simulation& measured) {
  NamedValues seen = measured.observe().columns;
  // A CPU and a GPU round the logarithm in the energies differently.
  for (std::size_t k = 0; k < seen.names.size(); ++k)
    if (seen.names[k] == "pair_energy" || seen.names[k] == "bond_energy") seen.values[k] = 0;
  std::string text = fmt::format("{}", seen.values);
  for (const auto& lag : measured.correlations())
    text += fmt::format("{}", row_of(lag, measured.settings()).values);
  for (const auto& bin : measured.profile())
    text += fmt::format("{}", row_of(bin, measured.settings()).values);
  return std::hash<std::string>{}(text);
}

TEST(Measurements, KeepTheirBitsAcrossRanksRestartsAndDevices) {
  const ScratchFolder folder;
  const std::string output = R"(
[output]
pressure = true
chain_sizes = true
correlations_every = 1
profile_every = 3
profile_axis = "x"
averages_from = 4
)";
  for (const std::string& medium : {fluid_text, clock_text}) {
    const Case settings =
        parse_case(medium + chains_text + output, "case.toml", {box_of({24, 14, 12})});
    const auto run = [&](int count, std::int64_t from, std::int64_t to, const Placement& where) {
      return on_ranks(count, [&](const Communicator& ranks) {
        const auto path = folder / "checkpoint.h5";
        const Context context(ranks.handle(), where);
        Simulation simulation =
            from == 0 ? Simulation(settings, context) : Simulation::resume(path, context);
        simulation.advance(to - from);
        simulation.save(path);
        return digest(simulation);
      });
    };
    const std::uint64_t whole = run(1, 0, 90, {.device = DeviceChoice::cpu});
    EXPECT_EQ(run(1, 0, 90, test_placement()), whole);
    run(2, 0, 1, test_placement());
    run(3, 1, 37, test_placement());
    run(1, 37, 68, test_placement());
    EXPECT_EQ(run(3, 68, 90, test_placement()), whole);
  }
}

}  // namespace
}  // namespace seston::test
