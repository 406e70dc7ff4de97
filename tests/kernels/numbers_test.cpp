// The arithmetic that equal bits rest on.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/core/exact_sum.hpp"
#include "kernels/core/random.hpp"
#include "kernels/core/space.hpp"
#include "kernels/cpu/random_row.hpp"
#include "kernels/fluid/half.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/stencil.hpp"

namespace seston {
namespace {

TEST(Half, EveryValueSurvivesAndMidpointsRoundToEven) {
  for (std::uint32_t half = 0; half < 0x7BFF; ++half) {
    const int exponent = int(half >> 10);
    const float value =
        std::ldexp(float((half & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
    ASSERT_EQ(software::from_half(half), value);
    ASSERT_EQ(software::to_half(-value), half | 0x8000);
    const float middle = (value + software::from_half(half + 1)) / 2;
    ASSERT_EQ(software::to_half(middle), half + half % 2);
    ASSERT_EQ(software::to_half(std::nextafter(middle, 0.0F)), half);
    ASSERT_EQ(software::to_half(std::nextafter(middle, 1e9F)), half + 1);
  }
}

TEST(ExactSum, IgnoresOrderAndKeepsSmallTerms) {
  std::mt19937 random(1);
  std::vector<double> terms{3e-18};
  for (int k = 0; k < 1000; ++k) {
    terms.push_back(std::ldexp(std::normal_distribution()(random), k % 80 - 40));
    terms.push_back(-terms.back());
  }
  for (int trial = 0; trial < 5; ++trial) {
    std::ranges::shuffle(terms, random);
    ExactSum sum;
    for (const double term : terms) sum.add(term);
    EXPECT_EQ(sum.value(), std::floor(3e-18 * 0x1p72) * 0x1p-72);
  }
}

TEST(Random, BytesHaveZeroMeanAndTheStatedVariance) {
  double sum = 0;
  double squares = 0;
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    sum += centred_byte(byte << 16, 2);
    squares += std::pow(centred_byte(byte << 24, 3), 2) / 256;
    EXPECT_EQ(sum_of_bytes(byte * 0x01010101), 4 * centred_byte(byte, 0));
  }
  EXPECT_EQ(sum, 0);
  EXPECT_EQ(squares, byte_variance);
}

TEST(Random, EveryPartOfTheKeyCounts) {
  constexpr std::uint64_t high = std::uint64_t{1} << 40;
  const RandomBits plain = RandomStream(1, Purpose::fluid_noise, 2)(3);
  EXPECT_NE(plain, RandomStream(1 + high, Purpose::fluid_noise, 2)(3));
  EXPECT_NE(plain, RandomStream(1, Purpose::friction_noise, 2)(3));
  EXPECT_NE(plain, RandomStream(1, Purpose::fluid_noise, 2 + high)(3));
  EXPECT_NE(plain, RandomStream(1, Purpose::fluid_noise, 2)(3 + high));
}

TEST(Random, RowsHoldTheSameBitsAsSingleDraws) {
  const RandomStream random(0x123456789ABC, Purpose::fluid_noise, 0x987654321);
  constexpr std::uint64_t first = (std::uint64_t{3} << 32) - 5;
  for (const int count : {1, 7, 37, cpu::longest_row}) {
    cpu::RandomRow row;
    cpu::draw_row(random, first, count, row);
    for (int x = 0; x < count; ++x) ASSERT_EQ(row[x], random(first + x));
  }
}

TEST(Stencil, WeightsSumToOneAndAreCentredOnTheBead) {
  std::mt19937_64 random(2);
  const LatticeMap map({37, 512, 5});
  for (int trial = 0; trial < 3000; ++trial) {
    const FixedPosition position{std::int64_t(random() >> 4), std::int64_t(random() >> 4),
                                 std::int64_t(random() >> 4) - box_ticks / 8};
    with_width(2 + trial % 3, [&](auto width) {
      const auto [first, weights] = map.footprint<width()>(map.locate(position));
      for (int a = 0; a < 3; ++a) {
        double centre = 0;
        for (int k = 0; k < width(); ++k) centre += weights[a][k] * (k + 0.5);
        EXPECT_NEAR(std::reduce(weights[a].begin(), weights[a].end()), 1, 2e-7);
        EXPECT_NEAR(first[a] + centre, double(position[a]) / box_ticks * map.cells[a], 2e-6);
      }
    });
    EXPECT_EQ(map.locate(position + FixedPosition{box_ticks, -box_ticks, 0}),
              map.moved(map.locate(position), map.cells * Int3{1, -1, 0}));
  }
}

TEST(Space, SitesGiveTheNearestImage) {
  const Space space{{28, 25, 28}, {0x1p-32F, 0x1p-35F, 0x1p-32F}, {}};  // a box of edge 1
  const CompactPosition low = space.site({box_ticks / 64, box_ticks / 64, box_ticks / 4}, 0);
  const CompactPosition high =
      space.site({box_ticks - box_ticks / 64, box_ticks - box_ticks / 64, 0}, 0);
  EXPECT_EQ(space.separation(low.at, high.at), (Float3{1.0F / 32, 1.0F / 32, 0.25F}));
  EXPECT_EQ(crossings({-1, box_ticks, 0}), (Int3{-1, 1, 0}));
}

TEST(Lattice, NumbersNodesBeyondTwoToThe32) {
  const Lattice lattice({8192, 4096, 2048}, {{7168, 3072, 1024}, {1024, 1024, 1024}}, {2, 2, 2});
  EXPECT_EQ(lattice.number({1023, 1023, 1023}), (std::uint64_t{1} << 36) - 1);
  EXPECT_EQ(lattice.number({1024, 1024, -1}), std::uint64_t{1023} << 25);
  EXPECT_LT(lattice.index({1025, 1025, 1025}), lattice.stored_count());
  EXPECT_EQ(lattice.index({-2, -2, -2}), 6);
}

}  // namespace
}  // namespace seston
