// How a data file is written must not matter, and molecules that cannot be right are refused.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "decomposition/communicator.hpp"
#include "io/scratch_folder.hpp"
#include "kernels/core/space.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr Double3 edges{12, 10, 11};

enum class Flags { right, absent, zero, unwrapped };

/// Molecules with unwrapped positions. Bonds and angles hold indices of atoms.
struct Molecules {
  std::vector<Double3> positions{};
  std::vector<int> numbers{};
  std::vector<std::array<int, 2>> bonds{};
  std::vector<std::array<int, 3>> angles{};

  int add(const Double3& position, int number) {
    positions.push_back(position);
    numbers.push_back(number);
    return int(positions.size()) - 1;
  }
};

struct Spelling {
  Flags flags = Flags::right;
  unsigned shuffle = 0;  ///< If not 0, it seeds the ids and the order of rows and sections.
  Double3 shift{};

  std::vector<int> ids(std::size_t count) const {
    std::vector<int> ids(count);
    std::iota(ids.begin(), ids.end(), 1);
    if (shuffle != 0) std::shuffle(ids.begin(), ids.end(), std::mt19937(shuffle));
    return ids;
  }
};

std::string data_text(const Molecules& system, const Spelling& spelling) {
  const std::vector<int> ids = spelling.ids(system.positions.size());
  std::map<std::string, std::vector<std::string>> rows;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Double3 at = system.positions[i] + spelling.shift;
    Int3 image{};
    for (int a = 0; a < 3 && spelling.flags != Flags::unwrapped; ++a)
      image[a] = int(std::floor(at[a] / edges[a]));
    at -= image.as<double>() * edges;
    rows["Atoms # angle"].push_back(fmt::format(
        "{} {} 1 {} {} {} {}", ids[i], system.numbers[i], at.x, at.y, at.z,
        spelling.flags == Flags::right  ? fmt::format("{} {} {}", image.x, image.y, image.z)
        : spelling.flags == Flags::zero ? "0 0 0"
                                        : ""));
    rows["Velocities"].push_back(
        fmt::format("{} {} {} {}", ids[i], std::sin(i), std::cos(3 * i), std::sin(7 * i)));
  }
  std::mt19937 random(spelling.shuffle);
  for (auto [one, other] : system.bonds) {
    if (random() % 2 == 0) std::swap(one, other);
    rows["Bonds"].push_back(fmt::format("1 1 {} {}", ids[one], ids[other]));
  }
  for (auto [one, vertex, other] : system.angles) {
    if (random() % 2 == 0) std::swap(one, other);
    rows["Angles"].push_back(fmt::format("1 1 {} {} {}", ids[one], ids[vertex], ids[other]));
  }
  std::vector<std::string> sections;
  for (auto& [heading, lines] : rows) {
    std::shuffle(lines.begin(), lines.end(), random);
    sections.push_back(fmt::format("{}\n\n{}\n", heading, fmt::join(lines, "\n")));
  }
  std::shuffle(sections.begin(), sections.end(), random);
  return fmt::format(
      "title\n{} atoms\n{} bonds\n{} angles\n1 atom types\n1 bond types\n1 angle types\n"
      "0 {} xlo xhi\n0 {} ylo yhi\n0 {} zlo zhi\n\n{}",
      ids.size(), system.bonds.size(), system.angles.size(), edges.x, edges.y, edges.z,
      fmt::join(sections, "\n"));
}

/// Branched flexible molecules, and three rigid ones: small with a tail, a wide shell, and a grid.
Molecules random_molecules(unsigned seed, bool has_wide_bodies = true) {
  std::mt19937 random(seed);
  std::normal_distribution normal;
  const auto direction = [&] {
    const Double3 way{normal(random), normal(random), normal(random)};
    return way / std::sqrt(squared(way));
  };
  Molecules system;
  const auto grow_from = [&](int root, int length) {
    for (int k = 0, before = -1, last = root; k < length; ++k) {
      const int next = system.add(system.positions[last] + direction() * 0.9, 0);
      system.bonds.push_back({last, next});
      if (before >= 0) system.angles.push_back({before, last, next});
      if (random() % 6 != 0) before = std::exchange(last, next);
    }
  };
  for (int chain = 0; chain < 4; ++chain) grow_from(system.add(direction() * 9, 0), 25);
  for (int k = 0; k < 4; ++k) system.add(direction(), 1);
  grow_from(int(system.positions.size()) - 1, 8);
  for (int k = 0; has_wide_bodies && k < 90; ++k)
    system.add(Double3{1, 9, 2} + direction() * 3.2, 2);
  for (int k = 0; has_wide_bodies && k < 16; ++k) system.add({1.0 + k % 8, 1.0 + (k >> 3), 5}, 3);
  return system;
}

Molecules dimer(const Double3& one, const Double3& other) {
  return {{one, other}, {1, 1}, {{0, 1}}};
}

class DataFile : public testing::Test {
 protected:
  Rig start(const Molecules& system, const Spelling& spelling, const Overrides& overrides,
            const Communicator& ranks = MPI_COMM_WORLD) const {
    put_contents(folder_ / "m.data", data_text(system, spelling));
    return Rig(fmt::format(R"(
run = {{dt = 0.004, steps = 0}}
types.1 = {{mass = 0.9, friction = 0.3}}
bonds.1 = {{potential = "harmonic", k = 60, length = 0.8}}
angles.1 = {{potential = "cosine", k = 2}}
pairs.p = {{types = [1, 1], potential = "table", distances = [0, 0.4, 0.8, 1.2], energies = [4, 3, 1, 0]}}
particles.m = {{kind = "lammps", file = '{}'}}
)",
                           (folder_ / "m.data").string()),
               overrides, test_placement(), ranks);
  }

  std::string refusal(const Molecules& system, const Spelling& spelling,
                      const Overrides& overrides) const {
    return message_of<InputError>([&] { start(system, spelling, overrides); });
  }

  /// The unwrapped positions after some steps, in the order of the system's atoms.
  std::vector<Double3> positions(const Molecules& system, const Spelling& spelling,
                                 const Overrides& overrides, int steps) const {
    const Rig rig = start(system, spelling, overrides);
    rig->advance(steps);
    const std::vector<Double3> by_id =
        Communicator(MPI_COMM_WORLD).gather(rig.particles().position);
    std::vector<Double3> found;
    for (const int id : spelling.ids(system.positions.size()))
      found.push_back(by_id.at(id - 1) - spelling.shift);
    return found;
  }

 private:
  ScratchFolder folder_;
};

/// The largest difference in the vector of a bond, or between two atoms of a rigid molecule.
double shape_error(const Molecules& system, const std::vector<Double3>& found,
                   const std::vector<Double3>& expected) {
  std::vector<std::array<int, 2>> links = system.bonds;
  for (int i = 1; i < std::ssize(found); ++i)
    if (system.numbers[i] != 0 && system.numbers[i] == system.numbers[i - 1])
      links.push_back({i - 1, i});
  double worst = 0;
  for (const auto [i, j] : links)
    worst = std::max(worst, squared(found[i] - found[j] - expected[i] + expected[j]));
  return std::sqrt(worst);
}

TEST_F(DataFile, OrderShiftAndFlagsChangeNoTrajectory) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Molecules system = random_molecules(seed);
    const Overrides rigid{"particles.m.rigid=true"};
    const std::vector<Double3> expected = positions(system, {}, rigid, 40);
    ASSERT_GT(shape_error(system, expected, system.positions), 0.1);
    for (const Flags flags : {Flags::right, Flags::absent, Flags::zero, Flags::unwrapped}) {
      const unsigned variant = 4 * seed + unsigned(flags);
      const Double3 shift = Double3{std::sin(variant), std::cos(variant), 0.37} * 17;
      const std::vector<Double3> found = positions(system, {flags, variant, shift}, rigid, 40);
      EXPECT_LT(shape_error(system, found, expected), 1e-4) << variant;
      for (std::size_t i = 0; i < found.size(); ++i)
        ASSERT_LT(squared(PeriodicBox{edges, {true, true, true}}.nearest(found[i] - expected[i])),
                  1e-8);
    }
  }
}

TEST_F(DataFile, MoleculesAreWholeInCopiesAndInBoxesOfOtherSizes) {
  for (const Flags flags : {Flags::right, Flags::absent}) {
    const Spelling spelling{flags, 3};
    const Molecules system = random_molecules(7);
    const auto found =
        positions(system, spelling, {"particles.m.rigid=true", "box.size=[12.3,10,10.9]"}, 0);
    EXPECT_LT(shape_error(system, found, system.positions), 1e-5);

    const Overrides tiled{"particles.m.rigid=true", "particles.m.replicate=[2,1,2]"};
    const Rig copies = start(system, spelling, tiled, MPI_COMM_SELF);
    const std::vector<Double3> beads = copies.particles().position;
    const BondedGroups groups = copies->snapshot().groups;
    for (const GroupMember& end : groups[bond_kind])
      ASSERT_NEAR(squared(beads[end.particle - 1] - beads[end.partner() - 1]), 0.81, 1e-5);
    const Molecules bodies{system.positions, system.numbers};
    EXPECT_LT(shape_error(bodies, positions(system, spelling, tiled, 0), system.positions), 1e-5);

    Molecules flexible = random_molecules(8, false);
    std::ranges::fill(flexible.numbers, 0);
    for (const char* periodic : {"true", "false"}) {
      const Overrides large{fmt::format(
          "box={{size=[90,90,90],origin=[-40,-40,-40],periodic=[true,true,{}]}}", periodic)};
      EXPECT_LT(shape_error(flexible, positions(flexible, spelling, large, 0), flexible.positions),
                1e-9);
    }
  }
}

TEST_F(DataFile, ARingThroughTheBoundaryGetsTheSameFlagsOnAnyRanks) {
  Molecules ring;
  for (int k = 0; k < 15; ++k) {
    ring.add({0.8 * k + 0.1, 2, 3}, 0);
    ring.bonds.push_back({k, (k + 1) % 15});
  }
  EXPECT_EQ(start(ring, {Flags::absent, 5}, {}).digest(),
            start(ring, {Flags::absent, 5}, {}, MPI_COMM_SELF).digest());
}

TEST_F(DataFile, ALargeRigidBodyWithoutFlagsIsWhole) {
  Molecules block;
  for (Index n = 0; n < 18 * 18 * 18; ++n)
    block.add(Region{{}, {18, 18, 18}}.node(n).as<double>() * 0.45, 1);
  const auto found =
      positions(block, {Flags::absent, 2, {7, 6, 5}}, {"particles.m.rigid=true", "pairs={}"}, 0);
  EXPECT_LT(shape_error(block, found, block.positions), 1e-5);
}

TEST_F(DataFile, FlagsTellASparseRigidBodyFromItsShorterImage) {
  Molecules dumbbells;
  for (const int number : {1, 2})
    for (const double x : {0, 7}) dumbbells.add({x + 4.0 * number, 3.0 * number, 5}, number);
  const auto found = positions(dumbbells, {}, {"particles.m.rigid=true"}, 0);
  EXPECT_LT(shape_error(dumbbells, found, dumbbells.positions), 1e-5);
}

const Overrides closed{"box.periodic=[true,true,false]", "types.1.wall_distance=0.2"};

TEST_F(DataFile, AMoleculeAcrossAClosedFaceIsRefused) {
  const Molecules across = dimer({5, 5, -0.4}, {5, 5, 0.4});
  for (const Flags flags : {Flags::right, Flags::absent}) {
    for (const char* copies : {"[1,1,1]", "[2,1,1]", "[1,1,2]"}) {
      const Overrides tiled = closed + Overrides{std::string("particles.m.replicate=") + copies};
      EXPECT_THAT(refusal(across, {flags}, tiled),
                  ContainsRegex("bond between particles . and . crosses the boundary along z"));
      if (flags == Flags::right) continue;
      EXPECT_THAT(refusal(across, {flags}, tiled + Overrides{"particles.m.rigid=true"}),
                  HasSubstr("rigid molecule 1 seems to cross the boundary"));
    }
  }
  EXPECT_THAT(refusal(across, {}, closed + Overrides{"particles.m.rigid=true"}),
              HasSubstr("along z, which box.periodic closes"));
  EXPECT_THAT(refusal(across, {Flags::absent}, {"particles.m.rigid=true", "box.size=[12,10,30]"}),
              HasSubstr("Give the atoms image flags"));
}

TEST_F(DataFile, ABondMaySpanMostOfAClosedAxis) {
  const Molecules upright = dimer({5, 5, 2}, {5, 5, 9});
  for (const char* copies : {"[1,1,1]", "[2,1,2]"}) {
    const Overrides tiled{std::string("particles.m.replicate=") + copies, "bonds.1.length=6.5",
                          "box.periodic=[false,false,false]"};
    const auto found = start(upright, {}, tiled, MPI_COMM_SELF).particles().position;
    EXPECT_NEAR(found[1].z - found[0].z, 7, 1e-9);
  }
}

TEST_F(DataFile, ABondThroughASolidIsRefused) {
  const Overrides plate{"solids.plate={shape='box', low=[0,0,4.99], high=[6,10,5.01]}",
                        "types.1.wall_distance=0.2"};
  EXPECT_THAT(refusal(dimer({3, 5, 4.6}, {3, 5, 5.4}), {}, plate),
              HasSubstr("between particles 1 and 2 passes through the wall \"plate\""));
  EXPECT_EQ(refusal(dimer({8, 5, 4.6}, {8, 5, 5.4}), {}, plate), "no error");
  EXPECT_THAT(refusal(dimer({3, 5, 5}, {3, 5, 5.8}), {}, plate), HasSubstr("lies inside the wall"));
}

TEST_F(DataFile, ABondWithoutADirectionIsRefusedUnlessNoiseGivesItOne) {
  const Molecules twins = dimer({5, 5, 5}, {5, 5, 5});
  EXPECT_THAT(refusal(twins, {}, {}), HasSubstr("1 and 2 has a length of 0"));
  EXPECT_EQ(refusal(twins, {}, {"run.kT=0.1"}), "no error");
  EXPECT_EQ(refusal(twins, {}, {"bonds.1.length=0"}), "no error");
}

TEST_F(DataFile, ABondThatIsTooLongForAThinBoxNamesTheEdge) {
  const Molecules flat = dimer({5, 5, 0.1}, {5.75, 5, 0.1});
  const Overrides thin{"box.size=[12,10,0.2]", "pairs={}", "bonds.1.length=0.01"};
  EXPECT_THAT(refusal(flat, {}, thin), ContainsRegex("0.75 and the box is only 0.2 wide along z"));
  EXPECT_THAT(refusal(flat, {}, {"bonds.1={potential='fene',k=1,r_max=0.7}"}),
              HasSubstr("at a length of 0.75, it has reached its r_max."));
}

}  // namespace
}  // namespace seston::test
