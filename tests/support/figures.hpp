// Holds a measured figure against theory, and leaves it in the test's log.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/rig.hpp"

namespace seston::test {

inline void expect_one(std::string_view name, double ratio, double tolerance) {
  fmt::print("    {}: {:.5f}\n", name, ratio);
  EXPECT_NEAR(ratio, 1, tolerance) << name;
}

/// The series must be long enough for the tolerance to mean something.
inline void expect_one(std::string_view name, const std::vector<double>& ratios, double tolerance) {
  const auto [mean, error] = estimate(ratios);
  expect_one(fmt::format("{} (+- {:.5f})", name, error), mean, tolerance);
  EXPECT_LT(error, tolerance / 2) << name;
}

}  // namespace seston::test
