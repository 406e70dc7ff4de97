// A short run whose bits are compared between layouts.
#pragma once

#include <gtest/gtest.h>

#include "support/rig.hpp"

namespace seston::test {

struct Trial {
  std::string text;
  Overrides overrides;
  int steps = 61;

  std::uint64_t digest(int ranks, const Placement& placement = test_placement()) const {
    return on_ranks(ranks, [&](const Communicator& some) {
      const Rig rig(text, overrides, placement, some);
      rig->advance(steps);
      return rig.digest();
    });
  }

  /// The reference is one rank of the CPU, so on a GPU this also holds the two against each other.
  std::uint64_t reference() const { return digest(1, {DeviceChoice::cpu}); }

  void expect_equal_on(std::initializer_list<int> rank_counts) const {
    const std::uint64_t expected = reference();
    for (const int ranks : rank_counts) EXPECT_EQ(digest(ranks), expected) << ranks << " ranks";
  }
};

inline Trial with(Trial run, const Overrides& more) {
  run.overrides = run.overrides + more;
  return run;
}

}  // namespace seston::test
