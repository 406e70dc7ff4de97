// Refuses bonds that pass through a wall, or that have no direction.
#pragma once

#include "decomposition/communicator.hpp"
#include "src/config/model.hpp"

namespace seston {

/// Tells a long bond from one that a periodic boundary has cut. Lengths are in the case's units.
class BondLengths {
 public:
  BondLengths(const Case& settings, const Model& model);

  /// Whether `direct` is longer than the bond gets at kT, and `wrapped` is far nearer its likeliest
  /// length.
  bool is_cut(std::int64_t type, const Double3& direct, const Double3& wrapped) const;

 private:
  std::vector<double> likeliest_;
  std::vector<double> reach_;
};

/// For bonds that come from a file. `period` is the box that they were made in, in the case's
/// units. Redistributes the share. Collective; throws RunError.
void check_bonds(LocalSnapshot& share, const Double3& period, const Case& settings,
                 const Model& model, const Communicator& ranks);

}  // namespace seston
