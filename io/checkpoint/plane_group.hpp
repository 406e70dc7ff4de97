// Regroups the ranks' blocks of the fluid into pieces that are contiguous in a file, and back.
#pragma once

#include <functional>
#include <vector>

#include "decomposition/communicator.hpp"
#include "seston/state.hpp"

namespace seston {

/// The ranks whose blocks lie side by side in the same planes of constant z. They cut those planes
/// into pieces, and in each round every rank takes one. Calls are collective, except for rounds().
class PlaneGroup {
 public:
  /// The blocks are those of a grid, and may be empty.
  PlaneGroup(const Int3& cells, const Region& block, Precision precision, int groups,
             const Communicator& ranks);
  PlaneGroup(const PlaneGroup&) = delete;

  /// The number of rounds, which is the same on all ranks.
  std::size_t rounds() const { return rounds_; }

  /// Gives `piece` this rank's region in a round, which may be empty, and room for its nodes.
  void prepare(std::size_t round, FluidSlab& piece) const;

  /// Fills the prepared piece. `fetch` is asked for the parts of this rank's block that all need.
  void gather(std::size_t round, const std::function<void(const Region&, FluidSlab&)>& fetch,
              FluidSlab& piece);

  /// The inverse of gather(): `take` gets the parts of this rank's block that are in the ranks'
  /// pieces.
  void scatter(std::size_t round, const FluidSlab& piece,
               const std::function<void(const FluidSlab&)>& take);

 private:
  Region piece_of(std::size_t round, int member) const;
  void shape(FluidSlab& slab, const Region& region) const;
  void swap_parts(int to, int from);

  Precision precision_;
  int groups_;
  Communicator group_;
  int own_ = 0;
  int size_ = 0;
  std::vector<Region> blocks_;
  std::vector<Region> pieces_;
  std::size_t rounds_ = 0;
  FluidSlab outgoing_;
  FluidSlab incoming_;
};

}  // namespace seston
