// Result files hold what was appended, and are taken up again after any interruption.
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "io/results/fields_file.hpp"
#include "io/results/trajectory_file.hpp"
#include "sample_state.hpp"
#include "scratch_folder.hpp"

namespace seston {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T>
std::vector<T> read_all(const std::filesystem::path& path, const std::string& name) {
  const hdf5::File file(path, hdf5::File::Mode::read, MPI_COMM_WORLD);
  const hdf5::Dataset dataset = file.open(name);
  std::vector<T> values(dataset.item_bytes(0) / sizeof(T));
  dataset.read(hdf5::rows(0, dataset.shape()[0]), values.data());
  return values;
}

class Trajectory : public testing::Test {
 protected:
  std::unique_ptr<TrajectoryFile> open() const {
    const TrajectoryHeader header{
        "[run]\n", {Double3{3, 4, 5}, Double3{}}, {"a", "bb"}, {1, 2}, {"x", "y", "z"}};
    const auto share = [&] {
      const auto [first, end] = uneven_rows(count, MPI_COMM_WORLD);
      return sample_particles(first, end, count);
    };
    return std::make_unique<TrajectoryFile>(path, header, share, MPI_COMM_WORLD);
  }

  static Double3 position(int step, int row) { return {0.1 * step, 1.0 * row, -1.0}; }

  void append(TrajectoryFile& file, int first_step, int end_step) const {
    const auto [first, end] = uneven_rows(count, MPI_COMM_WORLD);
    for (int step = first_step; step < end_step; ++step) {
      ParticleFrame frame{.first_row = first};
      for (int row = first; row < end; ++row) {
        frame.position.push_back(position(step, row));
        frame.velocity.push_back(-position(step, row));
        frame.image.push_back({step, row, 7});
      }
      file.append(step, 0.5 * step, std::move(frame));
    }
  }

  void truncate(int step) const {
    SeriesFile::truncate(path, TrajectoryFile::layout(), step, MPI_COMM_WORLD);
  }

  void expect_frames(int frames) const {
    std::vector<std::int64_t> steps(frames);
    std::iota(steps.begin(), steps.end(), 0);
    EXPECT_EQ(read_all<std::int64_t>(path, "particles/trajectory/image/step"), steps);
    const auto positions = read_all<Double3>(path, "particles/trajectory/position/value");
    const auto images = read_all<Int3>(path, "particles/trajectory/image/value");
    ASSERT_EQ(positions.size(), std::size_t{1} * frames * count);
    int wrong = 0;
    for (int i = 0; i < frames * count; ++i) {
      if (positions[i] != position(i / count, i % count)) ++wrong;
      if (images[i] != Int3{i / count, i % count, 7}) ++wrong;
    }
    EXPECT_EQ(wrong, 0);
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "trajectory.h5md";
  int count = 5;
};

TEST_F(Trajectory, HoldsEachBondOnceAndGoesOnAfterACut) {
  auto file = open();
  append(*file, 0, 6);
  file->close();
  expect_frames(6);
  const auto bonds = read_all<std::int64_t>(path, "connectivity/bonds");
  EXPECT_EQ(bonds.size(), 8U);
  EXPECT_THAT(read_all<std::int32_t>(path, "parameters/bond_types"), ElementsAre(0, 1, 2, 0));
  EXPECT_THAT(read_all<double>(path, "particles/trajectory/mass"), ElementsAre(1, 2, 1, 2, 1));

  truncate(2);
  expect_frames(3);
  file = open();
  EXPECT_EQ(file->last_step(), 2);
  append(*file, 3, 9);
  file->close();
  expect_frames(9);
  EXPECT_FALSE(is_present(journal_of(path)));
}

// A killed writer leaves any mixture of older and newer blocks. Here the newer ones come from
// frames that split the root of the chunk index, at 64 chunks.
TEST_F(Trajectory, SurvivesAnyPartOfAMetadataUpdate) {
  count = 44'000;
  auto file = open();
  append(*file, 0, 62);
  file->commit();
  const std::string journal = contents_of(journal_of(path).actual());
  const std::string before = contents_of(path);
  append(*file, 62, 67);
  file->close();

  Communicator::world().on_first_rank([&] {
    PlainFile torn(path, PlainFile::Mode::update);
    std::mt19937 random(3);
    for (std::size_t at = 0; at + 512 <= before.size(); at += 512) {
      std::array<char, 512> now{};
      torn.read(at, std::as_writable_bytes(std::span(now)));
      if (before.compare(at, 512, now.data(), 512) == 0 || random() % 2 == 0) continue;
      torn.write(at, std::as_bytes(std::span(&before[at], 512)));
    }
  });
  put_contents(journal_of(path).actual(), journal);
  EXPECT_LT(journal.size(), 200'000U);
  truncate(60);
  file = open();
  append(*file, 61, 66);
  file->close();
  expect_frames(66);
}

TEST_F(Trajectory, AnInterruptedCutIsRepeated) {
  auto file = open();
  append(*file, 0, 6);
  file->commit();
  const std::string journal = contents_of(journal_of(path).actual());
  file->close();
  truncate(2);
  put_contents(journal_of(path).actual(), journal);
  truncate(2);
  expect_frames(3);
}

TEST_F(Trajectory, AJournalLeavesAnotherFileAlone) {
  append(*open(), 0, 2);
  ASSERT_TRUE(is_present(journal_of(path)));
  const std::string other(10'000, 'x');
  put_contents(path, other);
  EXPECT_THAT([&] { truncate(1); }, ThrowsMessage<RunError>(HasSubstr("cannot be continued")));
  EXPECT_EQ(contents_of(path), other);
}

TEST(ExternalForceTerms, HoldTheSampledNodesOfAnyDecomposition) {
  const ScratchFolder folder;
  const Int3 cells{7, 6, 5};
  const auto fetch = [](const Region& region) {
    FluidFrame frame{region};
    frame.solid.resize(region.volume());
    for (std::uint32_t n = 0; n < region.volume(); ++n) {
      frame.velocity.push_back(region.node(n).as<double>());
      frame.density.push_back(dot(frame.velocity.back(), {1, 10, 100}));
    }
    return frame;
  };
  int number = 0;
  for (const FieldGrid& grid : {FieldGrid{{}, cells, 1}, FieldGrid{{}, {3, 2, 2}, 3},
                                FieldGrid{{0, 3, 0}, {4, 1, 3}, 2}, FieldGrid{{}, {1, 1, 1}, 9}}) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto path = folder / std::to_string(++number);
      FieldsFile file(path, grid, "[run]\n", 1, MPI_COMM_WORLD);
      file.append(0, 0.0, block_of(cells, axis, MPI_COMM_WORLD), fetch);
      file.close();
      const auto velocity = read_all<Double3>(path, "VTKHDF/PointData/velocity");
      const auto density = read_all<double>(path, "VTKHDF/PointData/density");
      const Region stored{{},
                          {std::max(grid.count.x, 2),
                           grid.count.z > 1 ? std::max(grid.count.y, 2) : 1, grid.count.z}};
      ASSERT_EQ(std::ssize(velocity), stored.volume());
      for (std::uint32_t n = 0; n < velocity.size(); ++n) {
        Int3 point = stored.node(n);
        for (int a = 0; a < 2; ++a) point[a] %= grid.count[a];  // a single layer is there twice
        const auto node = (grid.first + point * grid.stride).as<double>();
        EXPECT_EQ(velocity[n], node);
        EXPECT_EQ(density[n], dot(node, {1, 10, 100}));
      }
      EXPECT_TRUE(FieldsFile::holds(path, grid, MPI_COMM_WORLD));
      EXPECT_FALSE(FieldsFile::holds(path, {{1, 0, 0}, grid.count, grid.stride}, MPI_COMM_WORLD));
    }
  }
}

}  // namespace
}  // namespace seston
