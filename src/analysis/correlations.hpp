// Mean-square displacements and velocity autocorrelations, of beads by type and of chain centres.
#pragma once

#include <optional>

#include "seston/case.hpp"
#include "src/analysis/chains.hpp"
#include "src/analysis/correlator.hpp"

namespace seston {

/// Whether a checkpoint holds sums along x that include a shear's flow, as those of 0.1.0 do. A run
/// that goes on from it drops them, and keeps those along y and z.
bool has_flow_in_correlations(const ArchiveReader& archive, const Case& settings);

/// Calls that do work are collective. Those that would run out of memory throw InputError.
class Correlations {
 public:
  /// `chains` may be null. `beads` are this rank's rows.
  Correlations(Engine& engine, const Case& settings, BeadRows& rows, Chains* chains,
               const std::vector<ParticleState>& beads);

  /// Throws InputError if the history would outgrow the memory by run.steps.
  void require_room_for_run();

  void sample();

  /// Empty before the first sample. Local.
  std::vector<CorrelationsAtLag> means() const;

  void write(ArchiveWriter& archive) const;
  void read(const ArchiveReader& archive);
  /// Moves the samples and the sums out of `earlier`, which follows the same particles. Local.
  void take_over(Correlations& earlier);

 private:
  void require_room(std::int64_t samples);

  Engine& engine_;
  const Case& settings_;
  BeadRows& rows_;
  Chains* chains_;
  std::size_t row_count_;
  AffineFlow flow_;
  Correlator of_beads_;
  std::optional<Correlator> of_chains_;
  std::int64_t first_x_sample_ = 0;
  std::int64_t room_for_ = 0;  ///< The number of samples that are known to fit.
};

}  // namespace seston
