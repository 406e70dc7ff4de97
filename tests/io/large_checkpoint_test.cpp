// One rank writes and reads an array of more than 4 GiB. This needs 9 GB in the temporary folder.
#include <gtest/gtest.h>

#include "sample_state.hpp"
#include "scratch_folder.hpp"

namespace seston {
namespace {

TEST(LargeCheckpoint, IsWrittenAndReadBack) {
  const ScratchFolder folder;
  const Int3 cells{700, 640, 608};
  const FluidLayout layout{cells, Precision::mixed, {{}, cells}};
  ASSERT_GT(product(cells) * 4 * conserved_bytes(layout.precision), std::uint64_t{1} << 32);
  ArchiveWriter writer(folder / "large.h5", MPI_COMM_WORLD);
  write_sample_fluid(writer, layout);
  write_sample_particles(writer, 3'000'000);
  writer.finish();

  const ArchiveReader reader(folder / "large.h5", MPI_COMM_WORLD);
  EXPECT_EQ(count_right_nodes(reader, layout), product(cells));
  const LocalSnapshot share = read_particles(reader);
  ASSERT_EQ(share.particles.size(), 3'000'000U);
  EXPECT_EQ(share.particles.back().image, (Int3{1, -2, 3} * 2'999'999));
  EXPECT_EQ(share.groups[bond_kind].back().particle, share.particles.back().id);
}

}  // namespace
}  // namespace seston
