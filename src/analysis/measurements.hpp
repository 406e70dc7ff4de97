// The time averages that [output] asks for, and the chains that they and the observables share.
#pragma once

#include <cstdint>
#include <optional>

#include "src/analysis/correlations.hpp"
#include "src/analysis/profile.hpp"

namespace seston {

/// Whether an average that was taken under `before` goes on under `now`.
bool correlations_go_on(const OutputSettings& before, const OutputSettings& now);
bool profile_goes_on(const OutputSettings& before, const OutputSettings& now);

/// Calls that do work are collective, and throw InputError.
class Measurements {
 public:
  /// The engine has started. Call one of start(), resume() and take_over() next.
  Measurements(Engine& started, Case resolved);
  Measurements(const Measurements&) = delete;

  /// Begins the averages at the present step.
  void start() { start(false, false); }
  /// Continues those averages of a checkpoint whose keys have not changed, and begins the others.
  void resume(const ArchiveReader& archive, const OutputSettings& before);
  /// Continues those averages of an earlier engine that still apply, and begins the others.
  void take_over(Measurements& earlier);

  /// The trigger and the action that sample the averages.
  std::int64_t next_sample(std::int64_t step) const;
  void sample();

  /// They are found at the first call. Null if the case has no chains.
  Chains* chains();

  Engine& engine;
  const Case settings;
  std::optional<Correlations> correlations;
  std::optional<Profile> profile;

 private:
  void start(bool keeps_correlations, bool keeps_profile);
  bool is_due(std::int64_t period) const;

  BeadRows rows_;
  std::optional<Chains> chains_;
  std::uint64_t topology_ = 0;  ///< A checksum of the ids, types and bonds that are correlated.
};

}  // namespace seston
