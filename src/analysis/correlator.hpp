// A multiple-tau correlator: Ramírez, Sukumaran, Vorselaars and Likhtman, J. Chem. Phys. 133,
// 154103 (2010). Its coarse levels skip samples instead of averaging them, so no lag is biased.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "io/checkpoint/archive.hpp"
#include "kernels/analysis/correlation.hpp"
#include "kernels/core/buffer.hpp"
#include "seston/averages.hpp"

namespace seston {

/// Follows this rank's range of points, each of which is in one group. Calls that do work are
/// collective.
class Correlator {
 public:
  /// The rate of `carried` is a shear's strain from one sample to the next.
  Correlator(Device& device, const Communicator& ranks, const std::vector<int>& group_of_point,
             std::size_t group_count, const AffineFlow& carried);

  /// The lags are 0 to 8 samples, and then four for each doubling: 10, 12, 14, 16, 20, ...
  struct Lag {
    std::int64_t samples;
    std::int64_t stride;  ///< The samples between two time origins.
  };
  std::vector<Lag> lags() const;
  std::int64_t origins(const Lag& lag) const { return (count_ - 1 - lag.samples) / lag.stride + 1; }

  /// In the engine's units, for the lag at this index in lags().
  Correlation mean(std::size_t index, std::size_t group) const;

  std::int64_t sample_count() const { return count_; }

  /// The device memory of one point's history, after `samples` samples.
  static double bytes_per_point(std::int64_t samples);

  /// The further device memory that `samples` samples need.
  double bytes_to_reach(std::int64_t samples) const;

  void sample(const std::function<void(PhasePoint*)>& fill);

  /// Leaves time origins before `sample` out of the x components. `clear` also resets the x sums.
  void begin_x_at(std::int64_t sample, bool clear);

  void write(ArchiveWriter& archive, const std::string& name) const;
  void read(const ArchiveReader& archive, const std::string& name, std::int64_t samples);

 private:
  struct Group {
    Buffer<Index> members;
    std::int64_t size;  ///< On all ranks.
  };

  std::size_t first_sum(std::size_t index, std::size_t group) const {
    return (index * groups_.size() + group) * Correlate::terms_per_lag;
  }

  Communicator ranks_;
  std::size_t point_count_;
  std::vector<Group> groups_;
  AffineFlow carried_;
  std::int64_t count_ = 0;
  std::int64_t first_x_sample_ = 0;
  std::map<std::int64_t, Buffer<PhasePoint>> history_;  ///< By the sample's number.
  Buffer<PhasePoint> spare_;
  std::vector<double> sums_;
};

}  // namespace seston
