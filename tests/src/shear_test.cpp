// Lees-Edwards boundaries against theory.
#include <numbers>

#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;

/// The rate at which the image above a box of so many cells slides by `speed` cells a step.
std::string rate_of(double speed, int cells) { return set("shear.rate", speed / cells / dt); }

TEST(ShearStep, StartsUpAsTheSeriesSays) {
  constexpr int cells = 32;
  constexpr double speed = 0.02;
  for (const char* variant :
       {"fluid.collision=regularized", "fluid.collision=trt", "fluid.substeps=3"}) {
    const Rig rig(fluid_text,
                  {box_of({5, cells, 3}), "run.kT=0", rate_of(speed / 3, cells), variant});
    const double top = speed / 3 * lattice.velocity();
    for (const int steps : {600, 600, 1800}) {
      rig->advance(steps);
      const FluidFrame frame = rig.fluid();
      for (Index n = 0; n < frame.region.volume(); ++n) {
        const double y = (frame.region.node(n).y + 0.5) / cells;
        double expected = y - 0.5;
        for (int k = 1; k < 20; ++k)
          expected +=
              std::exp(-4 * pi * pi * k * k * 0.05 * double(rig->step()) / (cells * cells)) *
              std::sin(2 * pi * k * y) / (pi * k);
        ASSERT_NEAR(frame.velocity[n].x / top, expected, 0.002) << variant;
      }
    }
  }
}

TEST(ShearStep, APlainFluidHasItsOwnViscosity) {
  const Rig rig(fluid_text,
                {box_of({6, 16, 4}), "run.kT=0", rate_of(-0.03, 16), "shear.developed=true"});
  expect_one("at once",
             rig->observe().shear.value().viscosity.value() / (density * viscosity_of(0.05)),
             0.001);
  rig->advance(300);
  const ShearResponse shear = rig->observe().shear.value();
  expect_one("viscosity", shear.viscosity.value() / (density * viscosity_of(0.05)), 0.001);
  expect_one("offset", shear.offset / (-0.03 * 300 * spacing), 1e-6);
}

TEST(ShearStep, ABeadHardlyNoticesThePlane) {
  constexpr int cells = 24;
  constexpr double rate = 0.03 / cells;
  const auto speed_of_pulled_bead = [&](double height) {
    const Double3 force = Double3{1e-4, 0, 1e-4} * lattice.force();
    const Rig rig(
        fluid_text + bead_text +
            fmt::format("particles.p = {{kind = 'list', type = 'bead', positions = [[3, {}, 4]]}}",
                        height * spacing),
        {box_of({cells, cells, cells}), "run.kT=0", set("shear.rate", rate / dt),
         "shear.developed=true", "types.bead.friction=3000", set("types.bead.force", force)});
    rig->advance(300);
    const double start = rig.particles().position[0].z;
    rig->advance(300);
    return rig.particles().position[0].z - start;
  };
  expect_one("mobility on the plane", speed_of_pulled_bead(0.3) / speed_of_pulled_bead(12.3), 0.01);
  expect_one("two cells from it", speed_of_pulled_bead(2.3) / speed_of_pulled_bead(12.3), 0.01);
}

TEST(ShearStep, ChainsFollowALinearProfileAtOneTemperature) {
  constexpr int cells = 12;
  constexpr double speed = 0.015;
  const Rig rig(fluid_text + chains_text,
                {box_of({14, cells, 14}), rate_of(speed, cells), "types.ion.force=[0,0,0]",
                 "particles.long.count=12", set("fluid.kinematic_viscosity", viscosity_of(0.15)),
                 "output={profile_every=5,profile_axis='y',averages_from=500}"});
  const Observables start = rig->observe();
  std::vector<double> beads;
  std::vector<double> fluid;
  for (int sample = 0; sample < 1600; ++sample) {
    rig->advance(25);
    beads.push_back(rig->observe().particle_kT / kT);
    fluid.push_back(rig->observe().fluid_kT / kT);
  }
  expect_one("beads' kT", beads, 0.01);
  expect_one("fluid's kT", fluid, 0.005);
  for (const ProfileBin& bin : rig->profile()) {
    const double expected = bin.position / (cells * spacing) - 0.5;
    const double drift = rig->observe().flow.x;
    EXPECT_NEAR((bin.fluid.value().velocity.x - drift) / (speed * lattice.velocity()), expected,
                0.01);
    EXPECT_NEAR(bin.fluid.value().kT / kT, 1, 0.01) << bin.position;
    EXPECT_NEAR(bin.types[0].kT / kT, 1, 0.025) << bin.position;
  }
  const Observables end = rig->observe();
  EXPECT_NEAR(end.mass / start.mass, 1, 1e-7);
  EXPECT_NEAR(end.momentum.z, start.momentum.z, 1e-3 * lattice.momentum());
}

TEST(ShearStep, ADimerCrossesThePlaneUnstretched) {
  // Without friction, it flies up through many boxes. Its bond would break at a wrong offset.
  const Rig rig(clock_text + R"(
types.bead = {mass = 0.9, friction = 0}
bonds.spring = {potential = "harmonic", k = 60, length = 0.7}
particles.dimer = {kind = "chains", type = "bead", bond = "spring", count = 1, length = 2}
)",
                {"box.size=[5.3,4.1,6]", "run.kT=0", "shear.rate=1.37", "types.bead.force=[0,3,0]",
                 "output={chain_sizes=true,correlations_every=100}"});
  const double size = rig->observe().chain_sizes.value().rg2;
  const ParticleFrame first = rig->particles();
  const double start = first.position[0].x + first.image[0].x * 5.3;
  for (int sample = 0; sample < 100; ++sample) {
    rig->advance(13);
    ASSERT_NEAR(rig->observe().chain_sizes.value().rg2 / size, 1, 1e-3);
    ASSERT_LT(rig->observe().bond_energy, 1e-5);
  }
  const ParticleFrame frame = rig->particles();
  EXPECT_GT(frame.image[0].y, 8);
  EXPECT_NEAR(frame.velocity[0].x, -frame.image[0].y * 1.37 * 4.1, 0.01);
  const double offset = rig->observe().shear.value().offset;
  EXPECT_NEAR(frame.position[0].x + frame.image[0].x * 5.3 + frame.image[0].y * offset, start,
              0.01);
}

// Hookean dumbbells without a fluid: the viscosity is n kT friction / (4 k), and that of their
// inertia.
TEST(ShearStep, DumbbellsHaveRousesViscosity) {
  constexpr double friction = 9;
  constexpr double k = 11;
  const Rig rig(clock_text + R"(
bonds.spring = {potential = "harmonic", k = 11, length = 0}
types.bead = {mass = 0.2, friction = 9}
particles.dimers = {kind = "chains", type = "bead", bond = "spring", count = 1500, length = 2}
)",
                {"box.size=[40,13,12]", "shear.rate=2.1"});
  rig->advance(500);
  const double expected =
      1500 / (40.0 * 13 * 12) * kT * (friction / (4 * k) + 0.2 / (2 * friction));
  std::vector<double> ratios;
  for (int sample = 0; sample < 480; ++sample) {
    rig->advance(25);
    ratios.push_back(rig->observe().shear.value().viscosity.value() / expected);
  }
  expect_one("viscosity", ratios, 0.03);
}

}  // namespace
}  // namespace seston::test
