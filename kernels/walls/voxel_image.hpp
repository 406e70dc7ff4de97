// A voxel image as a set of solid blocks that repeats with the box.
#pragma once

#include <cstdint>

#include "kernels/walls/shapes.hpp"

namespace seston {

/// One period of the box is cut into slices along an axis: the image's layers that lie in it, and
/// one slice for the room on either side of the image. Slice numbers run on through all periods.
struct VoxelAxis {
  double origin;  ///< Where the image's layer 0 begins.
  double edge;    ///< The edge length of a voxel.
  double start;   ///< Where slice 0 begins.
  double period;
  bool is_periodic;
  int layers;
  int first_layer{};  ///< The layer of slice 0, or -1 for the gap before the image.
  int slices{};       ///< In one period.
  int first_held{};   ///< Memory holds `held` layers from this one, wrapping around to layer 0.
  int held;

  struct Slice {
    int number;  ///< Within its period.
    int turns;
  };

  SESTON_HD double turns_at(double x) const {
    return is_periodic ? std::floor((x - start) / period) : 0;
  }

  SESTON_HD int slice_at(double x) const {
    const double turns = turns_at(x);
    const double number = std::floor((x - turns * period - origin) / edge) - first_layer;
    return int(turns) * slices + (number < 0 ? 0 : number < slices ? int(number) : slices - 1);
  }

  SESTON_HD Slice fold(int number) const {
    Slice slice{number, 0};
    for (; slice.number < 0; --slice.turns) slice.number += slices;
    for (; slice.number >= slices; ++slice.turns) slice.number -= slices;
    return slice;
  }

  /// The slice's index in memory, or -1 if it is outside the image.
  SESTON_HD int index(const Slice& slice) const {
    const int layer = first_layer + slice.number;
    if (layer < 0 || layer >= layers) return -1;
    const int found = layer - first_held + (layer < first_held ? layers : 0);
    return found < held ? found : -1;
  }

  /// The slice's low side (0) or high side (1).
  SESTON_HD double border(const Slice& slice, int side) const {
    const int number = slice.number + side;
    if (number == 0 || number == slices) return start + (slice.turns + side) * period;
    return origin + (first_layer + number) * edge + slice.turns * period;
  }
};

struct VoxelImage {
  Vec3<VoxelAxis> axes;
  const std::uint8_t* voxels;
  std::uint8_t solid_value;
  bool is_inverted;

  SESTON_HD bool is_solid(const Int3& place) const {
    if (place.x < 0 || place.y < 0 || place.z < 0) return is_inverted;
    const std::size_t row = std::size_t(place.z) * axes.y.held + place.y;
    return (voxels[row * axes.x.held + place.x] == solid_value) != is_inverted;
  }

  /// Calls `visit(block)` for the solid voxels in the box between two corners, in any order of
  /// these, until it returns true. Returns whether it did.
  template <class Visit>
  SESTON_HD bool find_solid(const Double3& corner, const Double3& opposite,
                            const Visit& visit) const {
    Int3 first{};
    Int3 last{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      first[a] = axes[a].slice_at(corner[a] < opposite[a] ? corner[a] : opposite[a]);
      last[a] = axes[a].slice_at(corner[a] < opposite[a] ? opposite[a] : corner[a]);
    }
    for (int k = first.z; k <= last.z; ++k) {
      const auto z = axes.z.fold(k);
      for (int j = first.y; j <= last.y; ++j) {
        const auto y = axes.y.fold(j);
        for (int i = first.x; i <= last.x; ++i) {
          const auto x = axes.x.fold(i);
          if (!is_solid({axes.x.index(x), axes.y.index(y), axes.z.index(z)})) continue;
          const auto side = [&](int s) {
            return Double3{axes.x.border(x, s), axes.y.border(y, s), axes.z.border(z, s)};
          };
          if (visit(Block{side(0), side(1)})) return true;
        }
      }
    }
    return false;
  }
};

/// The gap to the nearest solid voxel, if one is within `range`.
SESTON_HD Gap gap(const VoxelImage* image, const Double3& point, double range) {
  Gap nearest;
  const Double3 around{range, range, range};
  image->find_solid(point - around, point + around, [&](const Block& voxel) {
    const Gap found = gap(voxel, point);
    if (found.distance < nearest.distance) nearest = found;
    return false;
  });
  return nearest;
}

/// The chord through the first solid voxel that the segment meets.
SESTON_HD Chord chord(const VoxelImage* image, Double3 from, const Double3& offset) {
  SESTON_UNROLL
  for (int a = 0; a < 3; ++a) from[a] -= image->axes[a].turns_at(from[a]) * image->axes[a].period;
  Chord first = Chord::none();
  image->find_solid(from, from + offset, [&](const Block& voxel) {
    const Chord found = chord(voxel, from, offset);
    if (found.exists() && found.enter < first.enter) first = found;
    return false;
  });
  return first;
}

}  // namespace seston
