// Forces, sources and Langevin dynamics against direct sums and theory.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

Double3 nearest(Double3 d, const Double3& box) {
  for (int a = 0; a < 3; ++a) d[a] -= box[a] * std::round(d[a] / box[a]);
  return d;
}

double lennard_jones(double r, double epsilon, double sigma, double cutoff) {
  const auto full = [&](double at) {
    return 4 * epsilon * (std::pow(sigma / at, 12) - std::pow(sigma / at, 6));
  };
  return r < cutoff ? full(r) - full(cutoff) : 0;
}

/// The pair and bond energies of `chains_text`, summed over all pairs.
std::array<double, 2> direct_energies(const std::vector<Double3>& positions, const Double3& box) {
  const double wca = std::pow(2, 1.0 / 6) * 0.66;
  std::array<double, 2> energy{};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = i + 1; j < positions.size(); ++j) {
      const Double3 d = nearest(positions[i] - positions[j], box);
      const double r = std::sqrt(dot(d, d));
      if (j < 270 && j == i + 1 && j % 30 != 0) {
        energy[1] += lennard_jones(r, 1.9, 0.66, wca) -
                     0.5 * 130 * 0.99 * 0.99 * std::log(1 - r * r / (0.99 * 0.99));
      } else if (i < 270) {
        energy[0] += j < 270 ? lennard_jones(r, 1.9, 0.66, wca) : lennard_jones(r, 1.1, 0.6, 0.9);
      } else if (j < 310 && j == i + 1 && (j - 270) % 4 != 0) {
        energy[1] += 0.5 * 60 * (r - 0.7) * (r - 0.7);
      }
    }
  }
  return energy;
}

TEST(Particles, EnergiesAndForcesMatchDirectSums) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> edge(4.5, 12);
  for (int trial = 0; trial < 5; ++trial) {
    const Double3 box{edge(random), edge(random), trial == 0 ? 4000 : edge(random)};
    const Rig rig(clock_text + chains_text,
                  {set("box.size", box), "box.origin=[-3,5,0.1]", set("run.seed", trial)});
    rig->advance(97);
    const ParticleFrame frame = rig.particles();
    const auto [pairs, bonds] = direct_energies(frame.position, box);
    const Observables seen = rig->observe();
    EXPECT_NEAR(seen.pair_energy, pairs, 1e-5 * bonds / 100);
    EXPECT_NEAR(seen.bond_energy / bonds, 1, 1e-6);

    // A frame's velocity is the stored one plus half a kick.
    const Snapshot stored = rig->snapshot();
    for (const std::size_t i : {0, 17, 100, 271, 330}) {
      const auto energy_at = [&](double shift) {
        std::vector<Double3> moved = frame.position;
        moved[i].y += shift;
        const auto parts = direct_energies(moved, box);
        return parts[0] + parts[1];
      };
      const double expected = (energy_at(-1e-6) - energy_at(1e-6)) / 2e-6 + (i < 270 ? 0 : -2);
      const double kick =
          frame.velocity[i].y - stored.particles[i].velocity.y * stored.units.velocity();
      EXPECT_NEAR(2 * kick / dt * (i < 270 ? 0.9 : 1.4), expected, 5e-3) << "particle " << i;
    }
  }
}

TEST(Particles, AHeavyTypeChangesNoOtherForce) {
  const auto energy = [](const std::string& more) {
    const Rig rig(clock_text + chains_text + more, {"box.size=[7,7,7]"});
    rig->advance(100);
    return rig->observe().pair_energy;
  };
  EXPECT_NEAR(energy("types.anchor = {mass = 1e12, friction = 1}") / energy(""), 1, 1e-4);
}

TEST(Particles, FreeBeadsInAVastBox) {
  const Rig rig(
      clock_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 20000}",
      {"box.size=[1e9,1e9,1e9]"});
  rig->advance(20);
  EXPECT_NEAR(rig->observe().particle_kT / kT, 1, 0.02);
}

TEST(Sources, PairsThatAreSwitchedOffNeedNoRoom) {
  const Rig rig(
      clock_text + bead_text +
          "pairs.off = {types = ['bead', 'bead'], potential = 'wca', epsilon = 0, sigma = 1}\n"
          "particles.p = {kind = 'random', type = 'bead', count = 500}",
      {"box.size=[5,5,5]"});
  rig->advance(20);
  EXPECT_EQ(rig->observe().pair_energy, 0);
}

TEST(Particles, LongListsDropNoNeighbour) {
  const Rig rig(clock_text + bead_text + R"(
pairs.wide = {types = ["bead", "bead"], potential = "lj", epsilon = 1.1, sigma = 0.6, cutoff = 2.4}
particles.p = {kind = "random", type = "bead", count = 400}
)",
                {"box.size=[5,5,6]"});
  rig->advance(30);
  const std::vector<Double3> at = rig.particles().position;
  double expected = 0;
  for (std::size_t i = 0; i < at.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Double3 d = nearest(at[i] - at[j], {5, 5, 6});
      expected += lennard_jones(std::sqrt(dot(d, d)), 1.1, 0.6, 2.4);
    }
  }
  EXPECT_NEAR(rig->observe().pair_energy / expected, 1, 1e-6);
}

TEST(Particles, EnergyIsConservedWithoutFriction) {
  const Rig rig(clock_text + chains_text,
                {"box.size=[7,7,7]", "types.bead.friction=0", "types.ion.friction=0",
                 "types.ion.force=[0,0,0]", "run.dt=0.0005"});
  const auto energy = [&] {
    const Observables seen = rig->observe();
    const ParticleFrame frame = rig.particles();
    double sum = seen.pair_energy + seen.bond_energy;
    for (std::size_t i = 0; i < frame.id.size(); ++i)
      sum += (i < 270 ? 0.45 : 0.7) * dot(frame.velocity[i], frame.velocity[i]);
    return sum;
  };
  const double start = energy();
  rig->advance(3000);
  EXPECT_NEAR(energy(), start, 1e-3 * 370 * kT);
}

// The error bars are 0.07% for the temperature, 0.5% for the diffusion and 0.2% for the drift.
TEST(Particles, LangevinTemperatureDiffusionAndDrift) {
  const Rig rig(clock_text +
                    "types.bead = {mass = 0.9, friction = 200, force = [0, 0, 150]}\n"
                    "particles.p = {kind = 'random', type = 'bead', count = 40000}",
                {"box.size=[3,4,5]"});
  rig->advance(20);
  const std::vector<Double3> start = rig.particles().position;
  std::vector<double> temperature;
  for (int sample = 0; sample < 32; ++sample) {
    rig->advance(8);
    temperature.push_back(rig->observe().particle_kT / kT);
  }
  EXPECT_NEAR(estimate(temperature).mean, 1, 0.005);

  const std::vector<Double3> end = rig.particles().position;
  double drift = 0;
  double spread = 0;
  for (std::size_t i = 0; i < end.size(); ++i) {
    const Double3 d = end[i] - start[i];
    drift += d.z / 40000;
    spread += (d.x * d.x + d.y * d.y) / 40000;
  }
  EXPECT_NEAR(drift / (150.0 / 200 * 256 * dt), 1, 0.01);
  EXPECT_NEAR(spread / (4 * kT / 200 * 256 * dt), 1, 0.02);
}

TEST(Sources, AMeltStartsWithoutOverlaps) {
  const Rig rig(clock_text + chains_text, {"box.size=[8,8,8]", "particles.long.count=50",
                                           "particles.short.count=0", "particles.free.count=0"});
  const std::vector<Double3> at = rig.particles().position;  // 0.84 a sigma cubed
  ASSERT_EQ(at.size(), 1500);
  double closest = 1;
  for (std::size_t i = 1; i < at.size(); ++i) {
    const Double3 bond = at[i] - at[i - 1];
    EXPECT_TRUE(i % 30 == 0 || std::abs(std::sqrt(dot(bond, bond)) / 0.66 - 0.96) < 0.05);
    for (std::size_t j = 0; j < i; ++j) {
      const Double3 apart = nearest(at[i] - at[j], {8, 8, 8});
      closest = std::min(closest, std::sqrt(dot(apart, apart)));
    }
  }
  EXPECT_GT(closest, 0.9 * 0.66);
  const Observables seen = rig->observe();
  EXPECT_NEAR(seen.particle_kT / kT, 1, 0.07);  // the error bar is 2%
  EXPECT_NEAR(seen.momentum.x, 0, 1e-10);
}

TEST(Sources, ListedBeadsStayPutAndRegionsHold) {
  const Rig rig(clock_text + bead_text + R"(
pairs.beads = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
particles.given = {kind = "list", type = "bead", positions = [[1, 1, 1], [1.6, 1, -19]], velocities = [[1, 2, 3], [0, 0, 0]]}
particles.drawn = {kind = "random", type = "bead", count = 40, region = [[0, 0, 0], [3, 3, 3]]}
)",
                {"box.size=[20,20,20]"});
  const ParticleFrame frame = rig.particles();
  EXPECT_EQ(frame.id.front(), 1);
  EXPECT_NEAR(frame.position[1].x, 1.6, 1e-14);
  EXPECT_NEAR(frame.position[1].z, -19, 1e-14);
  EXPECT_NEAR(frame.velocity[0].z, 3, 1e-14);
  for (std::size_t i = 2; i < frame.id.size(); ++i)
    for (int a = 0; a < 3; ++a) EXPECT_NEAR(frame.position[i][a], 1.5, 1.5 + 0.66);
}

TEST(Sources, LammpsMeltHasLammpsEnergies) {
  const std::filesystem::path file = SESTON_SOURCE_DIR "/../shared/inputs/data.chain";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "needs " << file;
  const Observables seen =
      Rig(lammps_melt_text, {"particles.melt.file='" + file.string() + "'"})->observe();
  EXPECT_NEAR(seen.pair_energy / 32000, 0.44484087, 1e-6);
  EXPECT_NEAR(seen.bond_energy / 32000, 20.494523, 2e-6);
  EXPECT_NEAR(seen.particle_kT * 32000 / 31999, 0.97029772, 1e-7);
}

}  // namespace
}  // namespace seston::test
