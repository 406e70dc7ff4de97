// Rigid molecules from data files.
#include <fstream>
#include <random>

#include "io/scratch_folder.hpp"
#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

using Shape = std::vector<Double3>;

const Shape lopsided{{0, 0, 0}, {1, 0, 0}, {1, 1.3, 0.2}, {0.2, 0.3, 0.9}};
const Shape rod{{0, 0, 0}, {0.5, 0.5, 0}, {1, 1, 0}};

/// Copies of the shapes, some of which lie across the faces of a box of 10.
std::string molecules_text(const ScratchFolder& folder, const std::vector<Shape>& shapes,
                           int copies, bool has_flags = false) {
  std::string atoms;
  int id = 0;
  for (int k = 0; k < std::ssize(shapes) * copies; ++k) {
    for (const Double3& offset : shapes[k % shapes.size()]) {
      const Double3 at = Double3{9.5 + 0.37123 * k, 1.91234 * k, 5} + offset;
      const Double3 image{std::floor(at.x / 10), std::floor(at.y / 10), std::floor(at.z / 10)};
      const Double3 inside = at - image * 10;
      ++id;
      atoms += fmt::format("{} {} {} {:.4f} {:.4f} {:.4f}", id, 7 * k + 3, 1 + id % 2, inside.x,
                           inside.y, inside.z);
      atoms +=
          has_flags ? fmt::format(" {} {} {}\n", int(image.x), int(image.y), int(image.z)) : "\n";
    }
  }
  std::ofstream(folder / "m.data")
      << "molecules\n\n"
      << id
      << " atoms\n2 atom types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\nAtoms # molecular\n\n"
      << atoms;
  return clock_text +
         "types.1 = {mass = 0.9, friction = 30}\ntypes.2 = {mass = 2.3, friction = 700}\n" +
         fmt::format("particles.m = {{kind = 'lammps', rigid = true, file = '{}'}}\n",
                     (folder / "m.data").string());
}

TEST(Molecules, HoldKTInEachOfTheirFreedomsHoweverSlender) {
  const auto bent = [](double by) {
    return Shape{{0, 0, 0}, {0.61237, 0.51119, by}, {1.22474, 1.02238, 0}};
  };
  for (const auto& [shape, freedoms] : {std::pair(lopsided, 6),
                                        {bent(0), 5},
                                        {bent(0.002), 5},
                                        {bent(0.01), 6},
                                        {bent(0.04), 6},
                                        {Shape(1), 3}}) {
    const ScratchFolder folder;
    const Rig rig(molecules_text(folder, {shape}, 80));
    for (const BodyState& body : rig->snapshot().bodies) ASSERT_EQ(body.freedoms, freedoms);
    std::vector<double> ratios;
    for (int sample = 0; sample < 1600; ++sample) {
      rig->advance(5);
      ratios.push_back(rig->observe().particle_kT / kT);
    }
    expect_one("kT", ratios, 0.01);
    const ParticleFrame beads = rig.particles();
    EXPECT_NEAR(squared(beads.position[shape.size() - 1] - beads.position[0]),
                squared(shape.back()), 1e-3);
  }
}

TEST(Molecules, WideOrLongOnesStayWhole) {
  std::mt19937 random(2);
  std::normal_distribution normal;
  Shape shell;
  Shape pole;
  for (int k = 0; k < 60; ++k) {
    const Double3 way{normal(random), normal(random), normal(random)};
    shell.push_back(way * (3.3 / std::sqrt(squared(way))));
    pole.push_back({0.4 * k, 0.1 * k, 0});
  }
  for (const bool has_flags : {false, true}) {
    for (const char* copies : {"[1,1,1]", "[2,1,2]"}) {
      const ScratchFolder folder;
      const Rig rig(molecules_text(folder, {shell, pole}, 4, has_flags),
                    {std::string("particles.m.replicate=") + copies});
      rig->advance(3);
      const ParticleFrame beads = rig.particles();
      for (std::size_t i = 0; i < beads.id.size(); ++i) {
        const Shape& shape = i / 60 % 2 == 0 ? shell : pole;
        ASSERT_NEAR(std::sqrt(squared(beads.position[i] - beads.position[i - i % 60])),
                    std::sqrt(squared(shape[i % 60] - shape[0])), 1e-3)
            << i << copies << has_flags;
      }
    }
  }
}

TEST(Molecules, CollidingOnesKeepTheirEnergyAndMomentum) {
  const ScratchFolder folder;
  const Rig rig(molecules_text(folder, {lopsided, rod}, 4) + R"(
pairs.a = {types = ["1", "1"], potential = "yukawa", prefactor = 9, screening_length = 0.6, cutoff = 4.5}
pairs.b = {types = ["1", "2"], potential = "yukawa", prefactor = 5, screening_length = 0.6, cutoff = 4.5}
)",
                {"types.1.friction=0", "types.2.friction=0", "run.dt=0.001"});
  const auto energy = [&] {
    const ParticleFrame beads = rig->particles();
    double sum = rig->observe().pair_energy;
    for (std::size_t i = 0; i < beads.id.size(); ++i)
      sum += (beads.type[i] == 0 ? 0.9 : 2.3) * squared(beads.velocity[i]) / 2;
    return sum;
  };
  const double before = energy();
  rig->advance(10'000);
  expect_one("energy", energy() / before, 1e-3);
  EXPECT_LT(squared(rig->observe().momentum), 1e-8);
}

}  // namespace
}  // namespace seston::test
