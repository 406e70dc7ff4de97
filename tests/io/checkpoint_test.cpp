// Archives give back the state on any ranks, or say that they are damaged.
#include <gmock/gmock.h>

#include <random>

#include "sample_state.hpp"
#include "scratch_folder.hpp"

namespace seston {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Int3 cells{4, 3, 2};

void write_sample(const std::filesystem::path& path, Precision precision, int axis, int count,
                  const Communicator& ranks) {
  ArchiveWriter archive(path, ranks);
  archive.add_integer("step", -(std::int64_t{1} << 40));
  archive.add_real("unit", 0.1);
  archive.add_text("notes/first one", "γ = \"1\"\n");
  write_sample_fluid(archive, {cells, precision, block_of(cells, axis, ranks)});
  write_sample_particles(archive, count);
  archive.finish();
}

template <class T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Whether all that is read is the sample.
bool reads_sample(const std::filesystem::path& path, Precision precision, int axis, int count) {
  Communicator ranks = MPI_COMM_WORLD;
  const ArchiveReader archive(path, ranks);
  const Region block = block_of(cells, axis, ranks);
  const bool right_values = archive.integer("step") == -(std::int64_t{1} << 40) &&
                            archive.real("unit") == 0.1 &&
                            archive.text("notes/first one") == "γ = \"1\"\n";
  const bool right_fluid = count_right_nodes(archive, {cells, precision, block}) == block.volume();
  const LocalSnapshot share = read_particles(archive);
  const LocalSnapshot expected = sample_particles(count * ranks.rank() / ranks.size(),
                                                  count * (ranks.rank() + 1) / ranks.size(), count);
  return right_values && right_fluid && same_bytes(share.particles, expected.particles) &&
         same_bytes(share.groups[bond_kind], expected.groups[bond_kind]);
}

TEST(Slabs, PiecesCoverTheWholeInOrderWithinTheLimit) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto draw = [&](int most) { return 1 + static_cast<int>(random() % most); };
    const Region whole{{draw(9), draw(9), draw(9)}, {draw(7), draw(7), draw(7)}};
    const int limit = draw(100);
    std::uint32_t done = 0;
    for (const hdf5::Slab& piece : hdf5::split(hdf5::slab_of(whole), limit)) {
      const Region part = hdf5::region_of(piece);
      ASSERT_LE(part.volume(), limit);
      for (std::uint32_t n = 0; n < part.volume(); ++n) ASSERT_EQ(part.node(n), whole.node(done++));
    }
    EXPECT_EQ(done, whole.volume());
  }
}

TEST(Checkpoint, GivesBackTheStateOnAnotherDecomposition) {
  const ScratchFolder folder;
  int axis = 0;
  for (const Precision precision : {Precision::mixed, Precision::single, Precision::full}) {
    for (const int count : {0, 1, 11}) {
      write_sample(folder / "state.h5", precision, ++axis % 3, count, MPI_COMM_WORLD);
      EXPECT_TRUE(reads_sample(folder / "state.h5", precision, (axis + 1) % 3, count));
      ArchiveReader(folder / "state.h5", MPI_COMM_WORLD).verify();
    }
  }
}

TEST(Checkpoint, HoldsAnglesAttitudesAndBodiesOnlyIfThereAreAny) {
  constexpr int count = 11;
  const auto sample = [](int first, int end) {
    LocalSnapshot share = sample_particles(first, end, count);
    if (first < count && end == count) {
      ParticleState& last = share.particles.back();
      last.director = {0.1F, -2, 3};
      last.body = 2;
      share.groups[angle_kind] = {{.particle = last.id, .type = 3, .slot = 0, .others = {1, 2}},
                                  {.particle = last.id, .type = 6, .slot = 1, .others = {4, 5}}};
    }
    share.bodies = {
        {{1, 2, 3}, {4, 5, 6}, {7, 8, 9, 10}, {11, 12, 13}, 14, {1, 2, 3}, {15, 16, 17}, 18, 19, 5},
        {}};
    return share;
  };
  const ScratchFolder folder;
  Communicator ranks = MPI_COMM_WORLD;
  ArchiveWriter writer(folder / "rich.h5", ranks);
  const auto [first, end] = uneven_rows(count, ranks);
  ParticleWriter particles(writer, {.particles = count,
                                    .group_members = {std::int64_t{2} * (count - 1), 2},
                                    .columns = ColumnSet()
                                                   .set(ParticleColumns::index<DirectorColumn>)
                                                   .set(ParticleColumns::index<BodyColumn>)});
  particles.append(sample(first, end));
  particles.finish();
  writer.finish();
  const ArchiveReader rich(folder / "rich.h5", ranks);
  rich.verify();
  const LocalSnapshot share = read_particles(rich);
  const LocalSnapshot expected =
      sample(count * ranks.rank() / ranks.size(), count * (ranks.rank() + 1) / ranks.size());
  EXPECT_TRUE(same_bytes(share.particles, expected.particles));
  EXPECT_TRUE(same_bytes(share.groups[angle_kind], expected.groups[angle_kind]));
  EXPECT_TRUE(same_bytes(share.bodies, expected.bodies));

  write_sample(folder / "plain.h5", Precision::single, 0, count, ranks);
  const ArchiveReader plain(folder / "plain.h5", ranks);
  for (const char* name : {"particles/attitude", "particles/body", "particles/angle_count",
                           "particles/angle_ends", "bodies/mass"}) {
    EXPECT_TRUE(rich.has(name)) << name;
    EXPECT_FALSE(plain.has(name)) << name;
  }
}

TEST(Checkpoint, RegroupsPlanesThatAreLargerThanAPiece) {
  const ScratchFolder folder;
  const Int3 wide{1100, 1000, 2};
  const auto layout = [&](int axis) {
    return FluidLayout{wide, Precision::mixed, block_of(wide, axis, MPI_COMM_WORLD)};
  };
  ArchiveWriter writer(folder / "state.h5", MPI_COMM_WORLD);
  write_sample_fluid(writer, layout(0));
  writer.finish();
  const ArchiveReader reader(folder / "state.h5", MPI_COMM_WORLD);
  for (const int axis : {1, 2})
    EXPECT_EQ(count_right_nodes(reader, layout(axis)), layout(axis).block.volume());
}

TEST(Checkpoint, IsTheSameFromAnyNumberOfRanks) {
  const ScratchFolder folder;
  write_sample(folder / "all.h5", Precision::mixed, 0, 11, MPI_COMM_WORLD);
  Communicator::world().on_first_rank(
      [&] { write_sample(folder / "one.h5", Precision::mixed, 0, 11, MPI_COMM_SELF); });
  EXPECT_EQ(ArchiveReader(folder / "all.h5", MPI_COMM_WORLD).fingerprint(),
            ArchiveReader(folder / "one.h5", MPI_COMM_WORLD).fingerprint());
}

TEST(Checkpoint, FlippedBytesAndTruncationNeverGiveAWrongState) {
  const ScratchFolder folder;
  write_sample(folder / "good.h5", Precision::mixed, 0, 5, MPI_COMM_WORLD);
  const std::string good = contents_of(folder / "good.h5");
  const std::size_t stride = Communicator::world().size() == 1 ? 1 : 11;
  std::mt19937 random(2);
  std::size_t refused = 0;
  for (std::size_t at = 0; at < good.size(); at += stride) {
    std::string bytes = good;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 + random() % 255));
    put_contents(folder / "bad.h5", bytes);
    try {
      EXPECT_TRUE(reads_sample(folder / "bad.h5", Precision::mixed, 1, 5)) << "byte " << at;
    } catch (const DamagedCheckpoint&) {
      ++refused;
    }
    if (at % 8 != 0) continue;
    put_contents(folder / "bad.h5", good.substr(0, at));
    EXPECT_THROW(reads_sample(folder / "bad.h5", Precision::mixed, 1, 5), DamagedCheckpoint) << at;
  }
  EXPECT_GT(refused, good.size() / stride / 3);
}

TEST(Checkpoint, NamesTheDamagedArray) {
  const ScratchFolder folder;
  const auto path = folder / "state.h5";
  write_sample(path, Precision::single, 0, 5, MPI_COMM_WORLD);
  const haddr_t offset = H5Dget_offset(
      hdf5::File(path, hdf5::File::Mode::read, MPI_COMM_WORLD).open("fluid/stress").id());
  std::string bytes = contents_of(path);
  bytes[offset + 100] ^= 1;
  put_contents(path, bytes);
  EXPECT_THAT([&] { ArchiveReader(path, MPI_COMM_WORLD).verify(); },
              ThrowsMessage<DamagedCheckpoint>(HasSubstr("fluid/stress fails its checksum")));
}

TEST(Checkpoint, AMissingFileOrALaterFormatIsNotDamage) {
  const ScratchFolder folder;
  const auto path = folder / "state.h5";
  const auto message = [&]() -> std::string {
    try {
      const ArchiveReader archive(path, MPI_COMM_WORLD);
    } catch (const DamagedCheckpoint&) {
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(message(), HasSubstr("No such file"));
  write_sample(path, Precision::single, 0, 5, MPI_COMM_WORLD);
  hdf5::File(path, hdf5::File::Mode::update, MPI_COMM_WORLD)
      .set_number<std::int64_t>("/", "format_version", 2);
  EXPECT_THAT(message(), HasSubstr("format version 2"));
}

}  // namespace
}  // namespace seston
