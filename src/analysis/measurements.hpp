// All that [output] asks to be measured beside the engine's totals, and when it is sampled.
#pragma once

#include <cstdint>
#include <optional>

#include "src/analysis/correlations.hpp"
#include "src/analysis/profile.hpp"

namespace seston {

/// The first multiple of `every` after `step`. For 0, which is never, it is the largest step.
std::int64_t next_multiple(std::int64_t step, std::int64_t every);

/// Whether an average that was taken under `before` goes on under `now`.
bool correlations_go_on(const OutputSettings& before, const OutputSettings& now);
bool profile_goes_on(const OutputSettings& before, const OutputSettings& now);

/// Calls that do work are collective.
class Measurements {
 public:
  /// The checkpoint that a run resumes from, and the keys that it was written under.
  struct Earlier {
    const ArchiveReader& archive;
    const OutputSettings& output;
  };

  /// The engine has started. Averages that do not go on from `earlier` begin with the present step.
  /// Throws InputError.
  Measurements(Engine& engine, const Case& settings, const std::optional<Earlier>& earlier);
  Measurements(const Measurements&) = delete;

  /// Advances the engine, and samples on the way.
  void advance(std::int64_t steps);

  Observables observe();

  /// Each is empty while it has no sample. Local.
  std::vector<CorrelationsAtLag> correlations() const;
  std::vector<ProfileBin> profile() const;

  void write(ArchiveWriter& archive) const;

 private:
  void follow_particles(const Case& settings);
  bool is_due(std::int64_t every) const;
  std::int64_t next_due(std::int64_t every) const;

  Engine& engine_;
  const OutputSettings& output_;
  BeadRows rows_;
  std::optional<Chains> chains_;
  std::optional<Correlations> correlations_;
  std::optional<Profile> profile_;
};

}  // namespace seston
