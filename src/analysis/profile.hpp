// Time averages of the fluid and the beads in layers along an axis.
#pragma once

#include <vector>

#include "io/checkpoint/archive.hpp"
#include "seston/averages.hpp"
#include "seston/case.hpp"
#include "src/engine/bin_sums.hpp"

namespace seston {

struct Engine;

/// Calls that do work are collective.
class Profile {
 public:
  Profile(Engine& engine, const OutputSettings& settings);

  void sample();

  /// Empty before the first sample. Local.
  std::vector<ProfileBin> means() const;

  void write(ArchiveWriter& archive) const;
  void read(const ArchiveReader& archive);
  /// Copies the sums of `earlier`, which has the same bins. Local.
  void take_over(const Profile& earlier);

 private:
  void sample_beads();

  LayerMeans fluid_means(int bin) const;
  LayerMeans bead_means(int bin, std::size_t type) const;

  Engine& engine_;
  int axis_;
  int layer_count_;  ///< The fluid is summed by layer of cells, whatever the bins.
  int bin_count_;
  std::int64_t samples_ = 0;
  std::vector<double> fluid_sums_;  ///< The kinetic energy leaves out each sample's flow.
  std::vector<double> bead_sums_;
  BinSums bin_sums_;
  Buffer<ParticleState> states_;
};

}  // namespace seston
