// Angles, soft pairs, fixed particles, traps, oscillating forces and substeps against theory.
#include <fmt/ranges.h>

#include <numbers>
#include <random>

#include "seston/math.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"
#include "support/flows.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;
const std::string one_bead =
    "particles.p = {kind = 'list', type = 'bead', positions = [[1.1, 2.3, 3.2]]}\n";

TEST(ForceField, ElementaryFunctionsMatchTheLibrary) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const double x = std::uniform_real_distribution(0.0, 1.0)(random);
    ASSERT_NEAR(exp_of_negative(80 * x) / std::exp(-80 * x), 1, 1e-7);
    ASSERT_NEAR(exp_of_negative(-80 * x) / std::exp(80 * x), 1, 1e-7);
    ASSERT_NEAR(cosine_of_turns(300 * x - 100), std::cos(2 * pi * (300 * x - 100)), 1e-10);
    ASSERT_NEAR(angle_of(std::sin(pi * x), std::cos(pi * x)), pi * x, 1e-9);
  }
}

TEST(ForceField, AnglesHaveBoltzmannsEnergyFromTheStart) {
  const auto harmonic = [](double angle) { return 4.5 * std::pow(angle - 2 * pi / 3, 2); };
  const auto cosine = [](double angle) { return 7 * (1 + std::cos(angle)); };
  for (const auto& [table, energy] :
       std::vector<std::pair<std::string, std::function<double(double)>>>{
           {"{potential='harmonic',k=9,angle=120}", harmonic},
           {"{potential='cosine',k=7}", cosine}}) {
    double weights = 0;
    double expected = 0;
    for (int k = 0; k < 1000; ++k) {
      const double angle = pi * (k + 0.5) / 1000;
      const double weight = std::sin(angle) * std::exp(-energy(angle) / kT);
      weights += weight;
      expected += weight * energy(angle);
    }
    expected *= 1000 * 3 / weights;
    const Rig rig(clock_text + R"(
types.bead = {mass = 0.9, friction = 4}
bonds.spring = {potential = "harmonic", k = 900, length = 0.9}
particles.p = {kind = "chains", type = "bead", bond = "spring", angle = "bend", count = 1000, length = 5}
)",
                  {"box.size=[20,20,20]", "angles.bend=" + table});
    expect_one("at the start", rig->observe().angle_energy.value() / expected, 0.08);
    rig->advance(500);
    std::vector<double> ratios;
    for (int sample = 0; sample < 160; ++sample) {
      rig->advance(25);
      ratios.push_back(rig->observe().angle_energy.value() / expected);
    }
    expect_one("later", ratios, 0.01);
  }
}

TEST(ForceField, DihedralsAreRefusedWhereTheirParticlesCanLineUp) {
  const std::string text = clock_text + R"(
box.size = [9, 9, 9]
types.bead = {mass = 0.9, friction = 4}
bonds.spring = {potential = "harmonic", k = 900, length = 0.9}
dihedrals.twist = {potential = "periodic", k = 2, multiplicity = 3}
particles.p = {kind = "chains", type = "bead", bond = "spring", dihedral = "twist", count = 1, length = 6}
)";
  const std::vector<Overrides> angles{
      {},
      {"particles.p.angle='bend'", "angles.bend={potential='cosine',k=50}"},
      {"particles.p.angle='bend'", "angles.bend={potential='harmonic',k=3,angle=110}"}};
  for (const Overrides& angle : angles) {
    const std::string message = message_of<InputError>([&] { Rig(text, angle); });
    EXPECT_NE(message.find("dihedrals.twist: has a force that diverges"), std::string::npos);
  }
}

TEST(ForceField, DihedralsHaveBoltzmannsEnergyFromTheStartAndInShear) {
  const double k = 1.5 * kT;
  const double expected =
      1000 * 3 * k * (1 - std::cyl_bessel_i(1, 1.5) / std::cyl_bessel_i(0, 1.5));
  // A slow shear leaves the distribution alone, while the box's image slides by many bonds.
  const Rig rig(clock_text + R"(
types.bead = {mass = 0.9, friction = 4}
bonds.spring = {potential = "harmonic", k = 900, length = 0.9}
angles.bend = {potential = "harmonic", k = 80, angle = 100}
dihedrals.twist = {potential = "periodic", multiplicity = 2, phase = 70}
particles.p = {kind = "chains", type = "bead", bond = "spring", angle = "bend", dihedral = "twist", count = 1000, length = 6}
)",
                {"box.size=[20,10,20]", "shear.rate=0.03", set("dihedrals.twist.k", k)});
  expect_one("at the start", rig->observe().dihedral_energy.value() / expected, 0.08);
  rig->advance(500);
  std::vector<double> ratios;
  for (int sample = 0; sample < 80; ++sample) {
    rig->advance(25);
    ratios.push_back(rig->observe().dihedral_energy.value() / expected);
  }
  expect_one("later", ratios, 0.02);
}

TEST(ForceField, ATableGivesWhatItsFormulaGives) {
  const auto yukawa = [](double r) { return 11 * std::exp(-r / 0.8) / r; };
  std::vector<double> distances;
  std::vector<double> energies;
  for (int k = 0; k <= 200; ++k)
    energies.push_back(yukawa(distances.emplace_back(0.1 * std::pow(25, k / 200.0))) - yukawa(2.5));
  std::string positions;
  for (Index n = 0; n < 64; ++n) {
    const Double3 at = Region{{}, {4, 4, 4}}.node(n).as<double>() * 1.5 +
                       Double3{std::sin(n), std::cos(2 * n), std::sin(5 * n)} * 0.4;
    positions += fmt::format("[{},{},{}],", at.x, at.y, at.z);
  }
  const std::string text =
      clock_text + bead_text +
      "box.size = [6,6,6]\nparticles.p = {kind = 'list', type = 'bead', positions = [" + positions +
      "]}";
  const Rig formula(text, {"pairs.p={types=['bead','bead'],potential='yukawa',prefactor=11,"
                           "screening_length=0.8,cutoff=2.5}"});
  const Rig table(
      text, {fmt::format(
                "pairs.p={{types=['bead','bead'],potential='table',distances=[{}],energies=[{}]}}",
                fmt::join(distances, ","), fmt::join(energies, ","))});
  for (const Rig* rig : {&formula, &table}) (*rig)->advance(100);
  expect_one("energy", table->observe().pair_energy / formula->observe().pair_energy, 1e-5);
  EXPECT_LT(squared(table.particles().position[7] - formula.particles().position[7]), 1e-10);
}

TEST(ForceField, DenseSoftParticlesStartAndKeepTheirTemperature) {
  for (const char* potential : {"'yukawa',prefactor=40,screening_length=2,cutoff=3",
                                "'table',distances=[0,0.3,0.6,0.9,1.2],energies=[20,11,5,1.2,0]"}) {
    const Rig rig(
        clock_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 400}",
        {"box.size=[7,7,7]",
         fmt::format("pairs.p={{types=['bead','bead'],potential={}}}", potential)});
    rig->advance(300);
    std::vector<double> ratios;
    for (int sample = 0; sample < 160; ++sample) {
      rig->advance(5);
      ratios.push_back(rig->observe().particle_kT / kT);
    }
    expect_one("kT", ratios, 0.02);
  }
}

TEST(ForceField, WallsHoldSoftParticlesByDefault) {
  for (const double temperature : {0.0, kT}) {
    const Rig rig(
        clock_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 400}",
        {"box={size=[12,12,12],periodic=[true,true,false]}", set("run.kT", temperature),
         "pairs.p={types=['bead','bead'],potential='yukawa',prefactor=300,screening_length=1,"
         "cutoff=3}"});
    rig->advance(1000);
    EXPECT_GT(rig->observe().wall_energy, 0);
  }
}

TEST(ForceField, FixedBeadsStayAndHoldTheFluidBack) {
  const double force = force_density_of(1e-7);
  const Rig rig(
      fluid_text + one_bead + "types.bead = {radius = 0.5, fixed = true}",
      {box_of({12, 12, 12}), "run.kT=0", set("fluid.kinematic_viscosity", viscosity_of(0.3)),
       set("fluid.force_density", Double3{force, 0, 0})});
  const Double3 place = rig.particles().position[0];
  rig->advance(3000);
  const double edge = 12 * spacing;
  expect_one("flow",
             rig->observe().flow.x * 6 * pi * density * viscosity_of(0.3) /
                 (force * edge * edge * edge) / (1 / 0.5 - 2.837 / edge),
             0.03);
  EXPECT_EQ(rig.particles().position[0], place);
}

TEST(ForceField, FixedBeadsAreLeftOutOfTheTemperature) {
  const Rig rig(clock_text + chains_text,
                {box_of({12, 12, 12}), "types.ion.force=[0,0,0]", "types.ion.fixed=true"});
  std::vector<double> ratios;
  for (int sample = 0; sample < 320; ++sample) {
    rig->advance(10);
    ratios.push_back(rig->observe().particle_kT / kT);
  }
  expect_one("kT", ratios, 0.015);
}

TEST(ForceField, AMovingTrapDragsBeadsBehindIt) {
  const Rig rig(clock_text + R"(
types.bead = {mass = 0.9, friction = 30, trap_stiffness = [140, 200, 90], trap_center = [1, 2, 3], trap_velocity = [4, 0, 0]}
particles.p = {kind = "random", type = "bead", count = 2000}
)",
                {"box.size=[6,6,6]", "box.origin=[-1,-2,0.5]"});
  rig->advance(1000);
  std::vector<double> energies;
  for (int sample = 0; sample < 64; ++sample) {
    rig->advance(50);
    energies.push_back(rig->observe().trap_energy.value() / 2000 /
                       (1.5 * kT + std::pow(30 * 4, 2) / (2 * 140)));
  }
  expect_one("energy", energies, 0.005);
}

TEST(ForceField, AnOscillatingForceMovesABeadOutOfPhase) {
  const Rig rig(clock_text + one_bead +
                    "types.bead = {mass = 0.9, friction = 30, oscillating_force = [0, 7, 0], "
                    "oscillation_period = 0.5}",
                {"box.size=[6,6,6]", "run.kT=0"});
  const double w = 2 * pi / 0.5;
  for (const int steps : {300, 17, 40}) {
    rig->advance(steps);
    const double t = double(rig->step()) * dt;
    const double expected =
        7 * (30 * std::cos(w * t) + 0.9 * w * std::sin(w * t)) / (30 * 30 + 0.81 * w * w);
    EXPECT_NEAR(rig.particles().velocity[0].y, expected, 0.002 * 7 / 30);
  }
}

TEST(Substeps, KeepTheMobility) {
  constexpr int cells = 16;
  const double force = 1e-6 * lattice.force();
  const double edge = cells * spacing;
  const double viscosity = viscosity_of(0.04);
  const Rig rig(
      fluid_text + one_bead + "types.bead = {mass = 0.9, radius = 0.3}",
      {box_of({cells, cells, cells}), "run.kT=0", "fluid.substeps=5",
       set("fluid.kinematic_viscosity", viscosity), set("types.bead.force", Double3{0, 0, force}),
       set("fluid.force_density", Double3{0, 0, -force / (edge * edge * edge)})});
  rig->advance(2000);
  const double start = rig.particles().position[0].z;
  rig->advance(500);
  const double speed = (rig.particles().position[0].z - start) / (500 * dt) - rig->observe().flow.z;
  expect_one("mobility", speed / force * 6 * pi * density * viscosity / (1 / 0.3 - 2.837 / edge),
             0.02);
  EXPECT_DOUBLE_EQ(rig->observe().time, 2500 * dt);
}

TEST(Substeps, KeepBothTemperatures) {
  const Rig rig(fluid_text + chains_text,
                {box_of({12, 12, 12}), "fluid.substeps=3", "types.ion.force=[0,0,0]"});
  std::vector<double> beads;
  std::vector<double> fluid;
  for (int sample = 0; sample < 1600; ++sample) {
    rig->advance(10);
    beads.push_back(rig->observe().particle_kT / kT);
    fluid.push_back(rig->observe().fluid_kT / kT);
  }
  expect_one("beads", beads, 0.008);
  expect_one("fluid", fluid, 0.006);
}

TEST(Substeps, WallsBearTheDriveAtAnyStep) {
  const double force = force_density_of(1e-6);
  const Rig rig(
      fluid_text + bead_text + one_bead,
      {box_of({6, 6, 8}), "run.kT=0", "box.periodic=[true,true,false]", "fluid.substeps=4",
       "types.bead.force=[0.002,0,0]", set("fluid.force_density", Double3{force, 0, 0})});
  for (const int steps : {3001, 1, 6}) {
    rig->advance(steps);
    expect_one("load",
               total_force(rig->observe()).x / (force * 6 * 6 * 8 * std::pow(spacing, 3) + 0.002),
               0.002);
  }
}

}  // namespace
}  // namespace seston::test
