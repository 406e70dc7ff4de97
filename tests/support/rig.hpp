// Runs a simulation of a case given as text. SESTON_TEST_DEVICE=gpu and SESTON_TEST_TRANSPORT
// choose where; the default is the CPU.
#pragma once

#include <cstdint>
#include <functional>

#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "kernels/core/portable.hpp"
#include "seston/simulation.hpp"

namespace seston {
struct Engine;
}

namespace seston::test {

Placement test_placement();

using Overrides = std::vector<std::string>;
Overrides operator+(Overrides first, const Overrides& second);

class Rig {
 public:
  explicit Rig(const std::string& text, const Overrides& overrides = {},
               const Placement& placement = test_placement(),
               const Communicator& ranks = MPI_COMM_WORLD);

  Simulation* operator->() const { return &simulation_; }
  Simulation& operator*() const { return simulation_; }
  const Case& settings() const { return simulation_.settings(); }

  /// For the few tests of what the public API does not show.
  Engine& engine() const;

  /// Depends on every bit of the state, and not on how it is spread over the ranks.
  std::uint64_t digest() const;

  /// The whole box, and all particles with unwrapped positions. For runs on one rank.
  FluidFrame fluid() const { return simulation_.fluid(); }
  ParticleFrame particles() const;

  /// Sets the fluid to rest density and this velocity, in the case's units. For one rank.
  void set_flow(const std::function<Double3(const Double3& position)>& velocity) const;

 private:
  Communicator ranks_;
  mutable Simulation simulation_;
};

/// Runs `work` on the first `count` ranks of the world, and gives its result to all.
std::uint64_t on_ranks(int count, const std::function<std::uint64_t(const Communicator&)>& work);

/// The message of the error of this kind that `work` throws, or "no error".
template <class Error, class Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// The mean of a series, with a standard error from 16 blocks.
struct Estimate {
  double mean;
  double error;
};
Estimate estimate(const std::vector<double>& series);

}  // namespace seston::test
