// This rank's share of the chains, each of them whole.
#pragma once

#include "kernels/analysis/chains.hpp"
#include "src/analysis/bead_rows.hpp"
#include "src/analysis/molecules.hpp"

namespace seston {

/// All calls that do work are collective.
class Chains {
 public:
  /// `share` is what Engine::save_particles gives.
  Chains(Engine& engine, BeadRows& rows, const LocalSnapshot& share);

  const ChainDistribution& deal() const { return deal_; }
  std::size_t own_count() const { return chains_.size(); }

  ChainSizes sizes();
  void find_centres(const AffineFlow& flow, PhasePoint* points);

 private:
  std::vector<ParticleState> to_holders(const std::vector<ParticleState>& rows) const;
  ChainView unwrap();

  Engine::Parts& parts_;
  BeadRows& rows_;
  ChainDistribution deal_;
  Buffer<Chain> chains_;
  Buffer<ChainMember> members_;
  Buffer<Double3> offsets_;
  Buffer<ParticleState> states_;  ///< One rank needs none, as it uses the rows where they are.
};

}  // namespace seston
