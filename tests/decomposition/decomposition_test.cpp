// Blocks, rows and devices.
#include <gmock/gmock.h>

#include <sys/resource.h>

#include <fstream>
#include <random>

#include "decomposition/binding.hpp"
#include "decomposition/fluid_halo.hpp"
#include "decomposition/id_rows.hpp"
#include "decomposition/memory_limits.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

TEST(RankGrid, BlocksTileTheBoxAndOwnTheirPositions) {
  std::mt19937 random(4);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Int3 shape{pick(1, 7), pick(1, 3), pick(1, 5)};
    const RankGrid grid(shape + Int3{pick(0, 40), pick(0, 5000), pick(0, 9)}, shape,
                        {true, true, true});
    std::int64_t nodes = 0;
    for (int rank = 0; rank < product(shape); ++rank) {
      nodes += grid.block(rank).volume();
      const auto [low, high] = grid.bounds(rank);
      EXPECT_EQ(grid.owner(low), rank);
      EXPECT_EQ(grid.owner(high - FixedPosition{1, 1, 1}), rank);
      EXPECT_EQ(grid.owner(inside_box(high)), grid.neighbour(rank, {1, 1, 1}));
      EXPECT_EQ(grid.box_shift(rank, {1, 1, 1}), -crossings(high));
    }
    EXPECT_EQ(nodes, product(grid.cells()));
  }
}

TEST(RankGrid, BestShapeCutsTheLongAxis) {
  EXPECT_EQ(best_shape(4, {400, 10, 10}, {9, 9, 9}), (Int3{4, 1, 1}));
  EXPECT_EQ(best_shape(512, {100, 100, 100}, {20, 20, 20}), (Int3{8, 8, 8}));
  EXPECT_EQ(best_shape(7, {10, 10, 10}, {2, 7, 2}), (Int3{1, 7, 1}));
  EXPECT_FALSE(best_shape(7, {10, 10, 10}, {6, 6, 6}));
}

TEST(FluidHalo, ShellHoldsTheOuterLayersAndNothingTwice) {
  std::mt19937 random(6);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 100; ++trial) {
    const Region block{{}, {pick(3, 70), pick(3, 9), pick(3, 9)}};
    const Int3 halo{pick(0, 3), pick(0, 3), pick(0, 3)};
    const auto [boundary, interior] = split_block({block.size, block, halo});
    for (Index n = 0; n < block.volume(); ++n) {
      const auto has_node = [&](const Region& part) { return part.contains(block.node(n)); };
      const auto in_shell = std::ranges::count_if(boundary, has_node);
      ASSERT_EQ(in_shell + (has_node(interior) ? 1 : 0), 1);
      ASSERT_TRUE(in_shell == 1 || has_node({halo, block.size - halo * 2}));
    }
  }
}

TEST(IdRows, SparseIdsAreDealtOutEvenlyAndInOrder) {
  const Communicator ranks(MPI_COMM_WORLD);
  std::vector<ParticleId> all;
  for (ParticleId k = 0; k < 100; ++k)
    all.push_back(k < 90 ? k : max_particle_id - (99 - k) * 1'000'000'007);
  std::vector<ParticleState> own;
  for (std::size_t k = 0; k < all.size(); ++k)
    if (int(k * k % ranks.size()) == ranks.rank()) own.push_back({.id = all[k]});

  const IdRows rows(ranks, own);
  own = rows.deliver(own, &ParticleState::id);
  EXPECT_NEAR(double(own.size()), 100.0 / ranks.size(), 1);
  EXPECT_EQ(ranks.sum(std::ssize(own)), 100);
  for (std::size_t k = 0; k < own.size(); ++k) EXPECT_EQ(own[k].id, all[rows.first_row() + k]);
}

TEST(Binding, RanksDoNotAllLandOnTheFirstGpu) {
  const auto gpus_of = [](int visible) {
    std::vector<int> gpus(4);
    for (int rank = 0; rank < 4; ++rank) gpus[rank] = gpu_for(rank, visible);
    return gpus;
  };
  EXPECT_EQ(gpus_of(4), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(gpus_of(1), (std::vector{0, 0, 0, 0}));
  EXPECT_EQ(gpus_of(2), (std::vector{0, 1, 0, 1}));
}

TEST(MemoryLimits, CgroupsOfBothVersionsAndTheirParentsCount) {
  const std::filesystem::path root = testing::TempDir() + "cgroups-" + std::to_string(getpid());
  const auto put = [&](const std::string& name, const std::string& text) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  const auto limits = [&] {
    std::vector<std::size_t> bytes;
    for (const MemoryLimit& limit : cgroup_limits(root)) bytes.push_back(limit.bytes);
    return bytes;
  };
  EXPECT_TRUE(limits().empty());

  put("proc/self/cgroup", "0::/slurm/job_7/step:0/task_1");
  put("sys/fs/cgroup/slurm/job_7/step:0/task_1/memory.max", "max");
  put("sys/fs/cgroup/slurm/job_7/step:0/memory.max", "5000000000");
  put("sys/fs/cgroup/slurm/job_7/memory.max", "8000000000");
  put("sys/fs/cgroup/slurm/job_8/memory.max", "1");
  EXPECT_EQ(limits(), (std::vector<std::size_t>{5'000'000'000, 8'000'000'000}));

  put("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/3f\n0::/");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000000");
  put("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1");
  EXPECT_EQ(limits(), std::vector<std::size_t>{3'000'000'000});
  remove_all(root);
}

TEST(MemoryLimits, AnRlimitCountsForEachRankLessWhatItUses) {
  const Communicator ranks(MPI_COMM_WORLD);
  constexpr std::size_t cap = 300'000'000;
  rlimit before{};
  getrlimit(RLIMIT_DATA, &before);
  const rlimit capped{cap, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &capped), 0);
  const Binding binding = bind_device(ranks, {DeviceChoice::cpu});
  setrlimit(RLIMIT_DATA, &before);
  EXPECT_EQ(binding.memory_source, "ulimit -d");
  EXPECT_LT(binding.memory_share, cap);
  EXPECT_GT(binding.memory_share, cap / 2);
}

TEST(Binding, RanksOnSplitCommunicatorsTakeGpusOfTheirOwn) {
  const Communicator world = Communicator::world();
  const Communicator alone = world.split(world.rank());
  EXPECT_EQ(gpu_for(rank_on_host(alone, alone), 8), world.rank());

  // The instances do not exist, so the refusal shows which one a rank has asked for.
  const auto refusal = [&](const Placement& placement) -> std::string {
    setenv("CUDA_VISIBLE_DEVICES", "MIG-0,MIG-1,MIG-2,MIG-3,MIG-4", 1);
    for (const char* name : {"SLURM_GPUS_ON_NODE", "SLURM_STEP_GPUS", "SLURM_JOB_GPUS"})
      unsetenv(name);
    try {
      bind_device(alone, placement);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(refusal({}), testing::HasSubstr("=MIG-" + std::to_string(world.rank()) + ":"));
  EXPECT_THAT(refusal({.gpu = 3}), testing::HasSubstr("=MIG-3:"));
  EXPECT_THAT(refusal({.gpu = -1}), testing::HasSubstr("Placement::gpu"));
  EXPECT_THAT(refusal({.threads = 0}), testing::HasSubstr("Placement::threads"));
}

TEST(Binding, EachRankTakesItsOwnMigInstance) {
  EXPECT_EQ(mig_instance_for(0, "MIG-a,MIG-b"), "MIG-a");
  EXPECT_EQ(mig_instance_for(3, "MIG-a,MIG-b"), "MIG-b");
  EXPECT_EQ(mig_instance_for(3, "MIG-c"), "MIG-c");
  EXPECT_EQ(mig_instance_for(1, "0,GPU-a"), "");
}

}  // namespace
}  // namespace seston
