// The pacer, on a made-up clock.
#include "src/run/pacer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "src/run/log.hpp"

namespace seston {
namespace {

TEST(Pacer, ChunksTakeAFractionOfASecondOrOneStep) {
  for (const double step_seconds : {1e-6, 1e-3, 3.0}) {
    Pacer pacer(0, std::nullopt, 0);
    for (int chunk = 0; chunk < 20; ++chunk) {
      pacer.stepped(pacer.steps_at_once(), step_seconds * pacer.steps_at_once());
    }
    EXPECT_NEAR(step_seconds * pacer.steps_at_once(), std::max(0.1, step_seconds), 0.01);
    EXPECT_FALSE(pacer.must_stop(1e9));
    EXPECT_FALSE(pacer.checkpoint_is_due(1e9));
  }
}

TEST(Pacer, CheckpointsFollowTheInterval) {
  Pacer pacer(5, std::nullopt, 900);
  EXPECT_FALSE(pacer.checkpoint_is_due(904));
  EXPECT_TRUE(pacer.checkpoint_is_due(905));
  pacer.saved(930, 25);
  EXPECT_FALSE(pacer.checkpoint_is_due(1829));
  EXPECT_TRUE(pacer.checkpoint_is_due(1830));
}

TEST(Pacer, TheLastCheckpointEndsInTimeAndMostOfTheTimeIsUsed) {
  std::mt19937 random(4);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution()(random));
  };
  for (int trial = 0; trial < 200; ++trial) {
    const double deadline = between(10, 3000);
    const double save_seconds = deadline * between(1e-3, 0.15);
    const double step_seconds = between(1e-5, 0.2);
    double now = deadline / 50;
    Pacer pacer(now, deadline, trial % 2 == 0 ? 900 : 0);
    bool is_saved = false;
    while (!pacer.must_stop(now)) {
      const double seconds = step_seconds * pacer.steps_at_once();
      pacer.stepped(pacer.steps_at_once(), seconds);
      now += seconds;
      is_saved = pacer.checkpoint_is_due(now);
      if (is_saved) pacer.saved(now += save_seconds, save_seconds);
    }
    EXPECT_LT(now + (is_saved ? 0.5 : 1.5) * save_seconds, deadline);
    EXPECT_GT(now + 2 * save_seconds, 0.85 * deadline);
  }
}

TEST(Log, DurationsHaveTwoUnitsAtMost) {
  EXPECT_EQ(format_duration(0.25), "0.25 s");
  EXPECT_EQ(format_duration(245), "4 min 05 s");
  EXPECT_EQ(format_duration(3660), "1 h 01 min");
  EXPECT_EQ(format_duration(79 * 3600), "3 d 07 h");
}

}  // namespace
}  // namespace seston
