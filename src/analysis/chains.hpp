// The chains that this rank analyses. It holds all beads of each.
#pragma once

#include "kernels/analysis/chains.hpp"
#include "seston/observables.hpp"
#include "src/analysis/bead_rows.hpp"
#include "src/analysis/molecules.hpp"

namespace seston {

/// All calls that do work are collective.
class Chains {
 public:
  /// `share` is what Engine::save_particles gives.
  Chains(Engine& engine, BeadRows& rows, const LocalSnapshot& share);

  const ChainDistribution& distribution() const { return distribution_; }
  std::size_t own_count() const { return chains_.size(); }

  /// Calls `visit` for each of this rank's chains, with its members and their positions relative to
  /// the first member, in the engine's units.
  using Visit = std::function<void(std::span<const ChainMember>, std::span<const Double3>)>;
  void for_each_chain(const Visit& visit);

  ChainSizes sizes();
  void find_centres(const AffineFlow& flow, PhasePoint* points);

 private:
  std::vector<ParticleState> to_holders(const std::vector<ParticleState>& rows) const;
  ChainView unwrap();

  Engine& engine_;
  BeadRows& rows_;
  ChainDistribution distribution_;
  Buffer<Chain> chains_;
  Buffer<ChainMember> members_;
  Buffer<Double3> offsets_;
  Buffer<ParticleState> states_;  ///< The chains' beads. Unused on a single rank.
};

}  // namespace seston
