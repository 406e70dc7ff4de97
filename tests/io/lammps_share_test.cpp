// Shares add up to the system, and copies of a system keep every bond's vector.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "io/lammps_fixture.hpp"
#include "io/refusal.hpp"

namespace seston::lammps {
namespace {

enum class Flags { right, absent, wrong, unwrapped };

constexpr Double3 origin{-2, 1, 0};
constexpr Double3 size{4, 5, 6};
constexpr int chain_length = 50;
constexpr int id_stride = 6;

std::string header(int atoms, int bonds) {
  return fmt::format(
      "\n{} atoms\n{} bonds\n1 atom types\n1 bond types\n-2 2 xlo xhi\n1 6 ylo yhi\n0 6 zlo zhi\n",
      atoms, bonds);
}

/// Random walks with steps of at most 1 along each axis, with sparse ids in a random order.
std::string random_chains(int chains, Flags flags, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> step(-1, 1);
  std::vector<std::string> atoms;
  std::string velocities;
  std::string bonds;
  Double3 walker{};
  for (int n = 1; n <= chains * chain_length; ++n) {
    Double3 position{};
    Int3 image{};
    for (int axis = 0; axis < 3; ++axis) {
      walker[axis] += step(random);
      if (flags != Flags::unwrapped)
        image[axis] = static_cast<int>(std::floor((walker[axis] - origin[axis]) / size[axis]));
      position[axis] = walker[axis] - image[axis] * size[axis];
      if (flags == Flags::wrong) image[axis] = static_cast<int>(random() % 5) - 2;
    }
    const int id = n * id_stride;
    const auto columns =
        flags == Flags::absent ? "" : fmt::format("{} {} {}", image.x, image.y, image.z);
    atoms.push_back(
        fmt::format("{} 1 1 {} {} {} {}\n", id, position.x, position.y, position.z, columns));
    velocities += fmt::format("{0} {0} 0 0\n", id);
    if (n % chain_length != 0) bonds += fmt::format("{} 1 {} {}\n", n, id, id + id_stride);
  }
  std::shuffle(atoms.begin(), atoms.end(), random);
  return fmt::format("{}Atoms # bond\n\n{}Velocities\n\n{}Bonds\n\n{}",
                     header(chains * chain_length, chains * (chain_length - 1)),
                     fmt::join(atoms, ""), velocities, bonds);
}

TEST(LammpsShare, CheckFindsAnyMissingAtomInPassesOfFewRows) {
  const auto check = [](const std::string& text) {
    const DataFile file(text);
    for (const int part : {0, 1}) check_ids(file.source, summarize(file.source), part, 2, 20);
  };
  const std::string chain = random_chains(1, Flags::absent, 1);
  check(chain);
  for (int id = 1000; id < 1020; ++id) {
    const std::string text = chain.substr(0, chain.rfind(' ')) + fmt::format(" {}\n", id);
    EXPECT_THAT([&] { check(text); }, is_refused_with("no atom with id"));
  }
}

TEST(LammpsShare, SharesAreEvenAndAddUpForAnyCount) {
  for (const Int3 copies : {Int3{1, 1, 1}, Int3{2, 1, 3}}) {
    const DataFile file(random_chains(10, Flags::absent, 1), {}, copies);
    const Share whole = file.read();
    for (const int count : {2, 3, 7}) {
      std::multiset<std::string> rows;
      for (int index = 0; index < count; ++index) {
        const Share share = file.read(index, count);
        EXPECT_NEAR(1.0 * share.atoms.size() * count / whole.atoms.size(), 1, 0.2);
        for (const GroupMember& end : share.groups[bond_kind]) {
          ASSERT_TRUE(std::ranges::binary_search(share.atoms, end.particle, {}, &Atom::id));
        }
        rows.merge(rows_of(share));
      }
      EXPECT_EQ(rows, rows_of(whole));
    }
  }
}

TEST(LammpsShare, ReadsAFileLargerThanItsBuffer) {
  const std::string text = random_chains(500, Flags::right, 2);
  ASSERT_GT(text.size(), 2U << 20);
  const Share share = DataFile(text).read();
  ASSERT_EQ(share.atoms.size(), 500U * chain_length);
  for (const Atom& atom : share.atoms) ASSERT_EQ(atom.velocity.x, atom.id);
}

TEST(LammpsReplicate, KeepsBondsAndMakesMoleculesWholeWhateverTheFlags) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    const Int3 copies = Vec3<unsigned>{1 + seed % 3, 2 + seed / 8, 1 + seed / 4}.as<int>();
    const auto flags = static_cast<Flags>(seed % 4);
    const DataFile file(random_chains(2, flags, seed), {}, copies);
    const Summary summary = summarize(file.source);
    const Share share = file.read();
    const Share tile = DataFile(random_chains(2, flags, seed)).read();
    EXPECT_EQ(summary.size, size * copies.as<double>());
    EXPECT_EQ(summary.largest_id, share.atoms.back().id);
    EXPECT_EQ(std::ssize(share.groups[bond_kind]), 2 * summary.group_counts[bond_kind]);

    std::map<ParticleId, Double3> unwrapped;
    std::set<std::array<double, 4>> places;
    for (const Atom& atom : share.atoms) {
      const Atom& original = tile.atoms[(atom.id / id_stride - 1) % tile.atoms.size()];
      ASSERT_EQ(atom.velocity, original.velocity);
      Double3 cell{};
      for (int axis = 0; axis < 3; ++axis) {
        const double shift = (atom.position[axis] - original.position[axis]) / size[axis];
        cell[axis] = std::round(shift);
        ASSERT_NEAR(shift, std::clamp(cell[axis], 0.0, copies[axis] - 1.0), 1e-12);
      }
      places.insert({static_cast<double>(original.id), cell.x, cell.y, cell.z});
      unwrapped[atom.id] = atom.position + atom.image.as<double>() * summary.size;
      if (flags == Flags::right && atom.id == original.id) {
        const Double3 moved =
            unwrapped[atom.id] - original.position - original.image.as<double>() * size;
        ASSERT_LT(dot(moved, moved), 1e-20);
      }
    }
    EXPECT_EQ(std::ssize(places), summary.atom_count);
    for (const GroupMember& end : share.groups[bond_kind]) {
      ASSERT_EQ(std::abs(end.partner() - end.particle), id_stride);
      const Double3 bond = unwrapped.at(end.partner()) - unwrapped.at(end.particle);
      for (int axis = 0; axis < 3; ++axis) ASSERT_LE(std::abs(bond[axis]), 1);
    }
  }
}

TEST(LammpsReplicate, JoinsARingThroughTheBoundaryIntoOneRing) {
  const std::string ring = header(3, 3) +
                           "Atoms # bond\n\n1 1 1 -1.5 2 2\n2 1 1 0 2 2\n3 1 1 1.5 2 2\n"
                           "Bonds\n\n1 1 1 2\n2 1 2 3\n3 1 3 1\n";
  const Share share = DataFile(ring, {}, {3, 1, 1}).read();
  ASSERT_EQ(share.groups[bond_kind].size(), 18U);
  std::map<ParticleId, double> balance;
  for (const GroupMember& end : share.groups[bond_kind]) {
    const double apart =
        share.atoms.at(end.partner() - 1).position.x - share.atoms.at(end.particle - 1).position.x;
    const double bond = std::remainder(apart, 3 * size.x);
    EXPECT_LE(std::abs(bond), 1.5);
    balance[end.particle] += std::copysign(1, bond);
  }
  for (const auto& [id, sum] : balance) EXPECT_EQ(sum, 0) << id;
}

TEST(LammpsReplicate, AnglesFollowARingThroughTheBoundary) {
  const std::string ring =
      header(3, 3) +
      "3 angles\n1 angle types\n"
      "Atoms # angle\n1 1 1 -1.5 2 2\n2 1 1 0 2 2\n3 1 1 1.5 2 2\n"
      "Bonds\n1 1 1 2\n2 1 2 3\n3 1 3 1\nAngles\n1 1 1 2 3\n2 1 2 3 1\n3 1 3 1 2\n";
  const DataFile file(ring, {}, {3, 1, 1});
  EXPECT_EQ(summarize(file.source).group_counts[angle_kind], 9);
  const Share whole = file.read();
  const std::vector<GroupMember>& bonds = whole.groups[bond_kind];
  Share expected{.atoms = whole.atoms, .groups = {bonds}};
  std::vector<GroupMember>& angles = expected.groups[angle_kind];
  for (std::size_t i = 0; i < bonds.size(); i += 2) {
    const ParticleId vertex = bonds[i].particle;
    const auto [low, high] = std::minmax({bonds[i].partner(), bonds[i + 1].partner()});
    angles.push_back({.particle = vertex, .type = 1, .slot = 1, .others = {low, high}});
    angles.push_back({.particle = low, .type = 1, .slot = 0, .others = {vertex, high}});
    angles.push_back({.particle = high, .type = 1, .slot = 0, .others = {vertex, low}});
  }
  auto rows = rows_of(file.read(0, 2));
  rows.merge(rows_of(file.read(1, 2)));
  EXPECT_EQ(rows, rows_of(expected));
}

TEST(LammpsReplicate, KeepsARigidMoleculeWithoutBondsOrFlagsTogether) {
  const std::string text =
      header(3, 0) + "Atoms # bond\n1 5 1 -1.5 2 2\n2 5 1 1.5 2 2\n3 0 1 0 2 2\n";
  const Share share = DataFile(text, {}, {3, 1, 1}, true).read();
  ASSERT_EQ(share.atoms.size(), 9U);
  std::set<std::int64_t> molecules;
  for (std::size_t i = 0; i < 9; i += 3) {
    const double apart = share.atoms[i].position.x - share.atoms[i + 1].position.x;
    EXPECT_EQ(std::remainder(apart, 3 * size.x), 1);
    EXPECT_EQ(share.atoms[i].molecule, share.atoms[i + 1].molecule);
    EXPECT_EQ(share.atoms[i + 2].molecule, 0);
    molecules.insert(share.atoms[i].molecule);
  }
  EXPECT_THAT(molecules, testing::ElementsAre(5, 10, 15));
}

TEST(LammpsReplicate, KeepsTheShapeOfARigidRodThatIsLongerThanHalfTheBox) {
  const std::string text =
      header(3, 0) + "Atoms # bond\n1 5 1 -1.5 2 2\n2 5 1 0 2 2\n3 5 1 1.5 2 2\n";
  const Share share = DataFile(text, {}, {3, 1, 1}, true).read();
  ASSERT_EQ(share.atoms.size(), 9U);
  for (std::size_t i = 0; i < 9; i += 3)
    EXPECT_EQ(share.atoms[i + 2].position.x - share.atoms[i].position.x, 3);
}

TEST(LammpsReplicate, RefusesMoreCopiesThanThereAreIds) {
  constexpr int many = 2'000'000'000;
  EXPECT_THROW(
      summarize(DataFile(random_chains(1, Flags::right, 0), {}, {many, many, many}).source),
      InputError);
}

}  // namespace
}  // namespace seston::lammps
