// Puts the walls near one rank's particles on its device.
#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "kernels/walls/wall_view.hpp"
#include "src/geometry/solids.hpp"

namespace seston {

class WallIndex {
 public:
  /// Serves positions from `low` to `high`, which may lie outside the box, up to a positive
  /// `reach`. It keeps no reference to `solids`. Throws RunError if its lists would be too long.
  WallIndex(Device& device, const Solids& solids, const Double3& low, const Double3& high,
            double reach);

  const WallView& view() const { return view_; }

 private:
  /// Uploads the part of an image that lies in a block, and returns its address on the device.
  const VoxelImage* upload(VoxelImage image, const Block& part);

  WallView view_;
  Buffer<std::uint32_t> near_bits_;
  Buffer<Index> starts_;
  Buffer<PieceCopy> copies_;
  Buffer<Piece> pieces_;
  std::vector<Buffer<std::uint8_t>> voxels_;
  std::vector<Buffer<VoxelImage>> images_;
};

}  // namespace seston
