// Blocks, rows and devices.
#include <gtest/gtest.h>

#include <random>

#include "decomposition/binding.hpp"
#include "decomposition/fluid_halo.hpp"
#include "decomposition/id_rows.hpp"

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
      EXPECT_EQ(grid.owner(high - Ticks{1, 1, 1}), rank);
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
    const auto [shell, core] = split_block({block.size, block, halo});
    for (Index n = 0; n < block.volume(); ++n) {
      const auto has_node = [&](const Region& part) { return part.contains(block.node(n)); };
      const auto in_shell = std::ranges::count_if(shell, has_node);
      ASSERT_EQ(in_shell + (has_node(core) ? 1 : 0), 1);
      ASSERT_TRUE(in_shell == 1 || has_node({halo, block.size - halo * 2}));
    }
  }
}

TEST(IdRows, SparseIdsAreDealtOutEvenlyAndInOrder) {
  const Ranks ranks(MPI_COMM_WORLD);
  std::vector<ParticleId> all;
  for (ParticleId k = 0; k < 100; ++k)
    all.push_back(k < 90 ? k : max_particle_id - (99 - k) * 1'000'000'007);
  std::vector<ParticleState> own;
  for (std::size_t k = 0; k < all.size(); ++k)
    if (int(k * k % ranks.count()) == ranks.rank()) own.push_back({.id = all[k]});

  const IdRows rows(ranks, own);
  own = rows.deliver(own, &ParticleState::id);
  EXPECT_NEAR(double(own.size()), 100.0 / ranks.count(), 1);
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

}  // namespace
}  // namespace seston
