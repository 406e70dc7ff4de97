// Rigid bodies against theory.
#include <numbers>

#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double radius = 4 * spacing;
constexpr double volume = 4 * pi / 3 * radius * radius * radius;
const std::string sphere_text = fluid_text + fmt::format(R"(
types.shell = {{}}
particles.ball = {{kind = "spheres", type = "shell", radius = {}, positions = [[0.3, 11.1, 5.2]]}}
)",
                                                         radius);

TEST(Bodies, ASphereHasTheMobilitiesOfItsRadius) {
  constexpr int cells = 28;
  const double edge = cells * spacing;
  const double share = volume / (edge * edge * edge);
  const double force = 1e-4 * lattice.force();
  const double torque = 1e-3 * lattice.energy();
  for (const auto& [lattice_viscosity, stencil] :
       {std::pair(1.0 / 6, 3), {0.05, 3}, {0.6, 3}, {0.008, 3}, {3.0, 3}, {0.1, 2}, {0.1, 4}}) {
    const double viscosity = density * viscosity_of(lattice_viscosity);
    const Rig rig(sphere_text,
                  {box_of({cells, cells, cells}), "run.kT=0", set("fluid.stencil", stencil),
                   set("fluid.kinematic_viscosity", viscosity / density),
                   set("particles.ball.force", Double3{force, 0, 0}),
                   set("particles.ball.torque", Double3{0, 0, torque}),
                   set("fluid.force_density", Double3{-force / (edge * edge * edge), 0, 0})});
    rig->advance(300 + int(110 / lattice_viscosity));
    const ParticleFrame ball = rig->bodies();
    const std::string label =
        fmt::format("viscosity {:.2g}, stencil {}", lattice_viscosity, stencil);
    expect_one("translation, " + label,
               (ball.velocity[0].x - rig->observe().flow.x) / force * 6 * pi * viscosity * radius /
                   (1 - 2.837 * radius / edge + share),
               0.03);
    expect_one("rotation, " + label,
               ball.angular_velocity[0].z / torque * 8 * pi * viscosity * std::pow(radius, 3) /
                   (1 - share),
               0.1);
  }
}

TEST(Bodies, ASphereInShearSpinsAtHalfTheRateAndAddsEinsteinsViscosity) {
  constexpr int cells = 32;
  const double rate = 2e-4 / dt;
  const double viscosity = viscosity_of(0.2);
  // In the middle, across the plane, and looked at only after every fourth substep.
  for (const auto& [height, substeps] : {std::pair(16.2, 1), {0.9, 1}, {16.2, 4}}) {
    const Rig rig(sphere_text,
                  {box_of({cells, cells, cells}), "run.kT=0", set("shear.rate", rate),
                   "shear.developed=true", set("fluid.substeps", substeps),
                   set("run.dt", dt / substeps), set("fluid.kinematic_viscosity", viscosity),
                   fmt::format("particles.ball.positions=[[1,{},2]]", height * spacing)});
    rig->advance(std::int64_t{300} * substeps);
    std::vector<double> spins;
    std::vector<double> excesses;
    for (int sample = 0; sample < 160; ++sample) {
      rig->advance(substeps);
      spins.push_back(rig->bodies().angular_velocity[0].z / (-rate / 2));
      excesses.push_back(
          (rig->observe().shear.value().viscosity.value() / (density * viscosity) - 1) /
          (2.5 * volume / std::pow(cells * spacing, 3)));
    }
    expect_one("spin", spins, 0.03);
    expect_one("excess viscosity", excesses, 0.1);
  }
}

TEST(Bodies, SpheresObeyEquipartitionAndConserveMomentum) {
  const double mass = 0.1 * density * volume;
  for (const double viscosity : {0.03, 1.0 / 6}) {
    const Rig rig(sphere_text,
                  {box_of({20, 20, 10}), set("fluid.kinematic_viscosity", viscosity_of(viscosity)),
                   "pairs.contact={types=['shell','shell'],potential='wca',epsilon=1.9,sigma=0.7}",
                   "particles.ball.positions=[[0,0,1],[7,0,3],[0,7,5],[7,7,2]]"});
    EXPECT_EQ(rig->snapshot().clock.coupling_iterations > 1, viscosity > 0.1);
    std::vector<double> moving;
    std::vector<double> turning;
    std::vector<double> fluid;
    for (int sample = 0; sample < 4000; ++sample) {
      rig->advance(3);
      const ParticleFrame balls = rig->bodies();
      for (std::size_t k = 0; k < balls.id.size(); ++k) {
        moving.push_back(mass * squared(balls.velocity[k]) / (3 * kT));
        turning.push_back(0.4 * mass * radius * radius * squared(balls.angular_velocity[k]) /
                          (3 * kT));
      }
      if (sample % 10 == 0) fluid.push_back(rig->observe().fluid_kT / kT);
    }
    expect_one("translation", moving, 0.025);
    expect_one("rotation", turning, 0.025);
    expect_one("fluid", fluid, 0.006);
    EXPECT_LT(std::sqrt(squared(rig->observe().momentum)), 1e-3 * lattice.momentum());
  }
}

TEST(Bodies, DenseSpheresStartApartAndOtherParticlesOutside) {
  const Rig rig(fluid_text + bead_text + R"(
types.shell = {}
pairs.contact = {types = ["shell", "shell"], potential = "wca", epsilon = 1.9, sigma = 0.5}
particles.balls = {kind = "spheres", type = "shell", radius = 2.1, count = 60}
particles.free = {kind = "random", type = "bead", count = 500}
)",
                {box_of({26, 26, 26}), "box.periodic=[true,true,false]"});
  const double edge = 26 * spacing;
  const auto distance = [&](Double3 way) {
    for (int a = 0; a < 2; ++a) way[a] = std::remainder(way[a], edge);
    return std::sqrt(squared(way));
  };
  const std::vector<Double3> centres = rig->bodies().position;
  const ParticleFrame beads = rig->particles();
  ASSERT_EQ(centres.size(), 60);
  for (std::size_t k = 0; k < centres.size(); ++k) {
    for (std::size_t other = 0; other < k; ++other)
      ASSERT_GE(distance(centres[k] - centres[other]), 4.2);
    for (std::size_t i = beads.id.size() - 500; i < beads.id.size(); ++i)
      ASSERT_GE(distance(centres[k] - beads.position[i]), 2.1);
  }
  rig->advance(50);
}

TEST(Bodies, SpheresWithoutAPairStayApart) {
  const double force = 0.1 * lattice.force();
  const Rig rig(
      sphere_text + fmt::format("particles.other = {{kind = 'spheres', type = 'shell', radius = "
                                "{}, positions = [[7.3, 11.1, 5.2]]}}",
                                radius),
      {box_of({32, 24, 16}), "run.kT=0", set("fluid.kinematic_viscosity", viscosity_of(0.1)),
       set("particles.ball.force", Double3{force, 0, 0}),
       set("particles.other.force", Double3{-force, 0, 0})});
  double closest = INFINITY;
  for (int sample = 0; sample < 100; ++sample) {
    rig->advance(15);
    const ParticleFrame balls = rig->bodies();
    closest = std::min(closest, std::sqrt(squared(balls.position[1] - balls.position[0])));
  }
  EXPECT_NEAR(closest, 2 * radius, 0.5 * spacing);
}

TEST(Bodies, TheLightestAndTheFastestSphereLandOnAWall) {
  for (const auto& [mass, viscosity] : {std::pair(0.0, 0.1), {1900.0, 0.005}}) {
    const Rig rig(sphere_text, {box_of({16, 24, 56}), "box.periodic=[true,true,false]", "run.kT=0",
                                set("particles.ball.mass", mass * lattice.mass),
                                set("fluid.kinematic_viscosity", viscosity_of(viscosity)),
                                set("particles.ball.force", Double3{0, 0, -0.4 * lattice.force()}),
                                mass > 0 ? "particles.ball.positions=[[5,8,35]]"
                                         : "particles.ball.positions=[[5,8,6]]"});
    double lowest = INFINITY;
    for (int sample = 0; sample < 150; ++sample) {
      rig->advance(10);
      lowest = std::min(lowest, rig->bodies().position[0].z);
    }
    EXPECT_NEAR(lowest, radius, 0.6 * spacing) << mass;
  }
}

}  // namespace
}  // namespace seston::test
