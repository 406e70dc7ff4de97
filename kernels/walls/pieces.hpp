// Walls as lists of pieces: the nearest point of each wall, and where a segment first meets it.
#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>

#include "kernels/walls/shapes.hpp"
#include "kernels/walls/voxel_image.hpp"

namespace seston {

using Shape = std::variant<HalfSpace, Ball, Rod, Block, Triangle, const VoxelImage*>;

/// A wall is the union of its pieces or, if they are hollow, all that lies outside them.
struct Piece {
  Shape shape;
  Index wall;
  bool is_hollow;
};

/// A periodic image of a piece.
struct PieceCopy {
  Index piece;
  Vec3<std::int16_t> turns;  ///< The number of boxes by which it is moved.
};

/// The periodic images of the pieces near a point, sorted by piece and hence by wall.
struct PieceList {
  const Piece* pieces;
  const PieceCopy* copies;
  Index count;
  Double3 box;

  SESTON_HD const Piece& piece(Index n) const { return pieces[copies[n].piece]; }

  /// Where the next wall's copies begin.
  SESTON_HD Index end_of_wall(Index n) const {
    SESTON_ASSERT(n < count);
    const Index wall = piece(n).wall;
    if (piece(count - 1).wall == wall) return count;
    while (piece(n).wall == wall) ++n;
    return n;
  }

  /// The gap to copy n. It is exact up to `range` at least.
  SESTON_HD Gap gap_from(Index n, const Double3& point, double range) const {
    const Double3 moved = point - copies[n].turns.as<double>() * box;
    return dispatch(piece(n).shape, [&](const auto& shape) {
      if constexpr (std::is_pointer_v<std::decay_t<decltype(shape)>>) {
        return gap(shape, moved, range);
      } else {
        return gap(shape, moved);
      }
    });
  }

  SESTON_HD Chord chord_through(Index n, const Double3& from, const Double3& offset) const {
    const Double3 moved = from - copies[n].turns.as<double>() * box;
    return dispatch(piece(n).shape, [&](const auto& shape) { return chord(shape, moved, offset); });
  }

  /// Calls `visit(wall, gap)` for each wall within `range` of a point that is outside it. Where
  /// hollow pieces overlap, the gap is that in the roomiest, which may be less than the true one.
  template <class Visit>
  SESTON_HD void for_each_gap(const Double3& point, double range, const Visit& visit) const {
    for (Index n = 0; n < count;) {
      const Piece& first = piece(n);
      Gap nearest;
      for (const Index end = end_of_wall(n); n < end; ++n) {
        const Gap found = gap_from(n, point, range);
        if (found.distance < nearest.distance) nearest = found;
      }
      if (first.is_hollow) nearest = {-nearest.distance, -nearest.outward};
      if (std::abs(nearest.distance) <= range) visit(first.wall, nearest);
    }
  }

  /// Calls `visit(wall, fraction)` for each wall that a segment meets, with the first intersection.
  template <class Visit>
  SESTON_HD void for_each_meeting(const Double3& from, const Double3& offset,
                                  const Visit& visit) const {
    for (Index first = 0, end = 0; first < count; first = end) {
      end = end_of_wall(first);
      const bool is_hollow = piece(first).is_hollow;
      double reached = is_hollow ? 0 : infinity;
      for (Index n = first; n < end;) {
        const Chord found = chord_through(n++, from, offset);
        if (!is_hollow) {
          if (found.exists() && found.enter < reached) reached = found.enter;
        } else if (found.enter <= reached && found.leave > reached) {
          reached = found.leave < 1 ? found.leave : infinity;
          n = found.leave < 1 ? first : end;  // An earlier piece may carry on from here.
        }
      }
      if (reached <= 1) visit(piece(first).wall, reached);
    }
  }

  SESTON_HD bool is_met(const Double3& from, const Double3& offset) const {
    bool met = false;
    for_each_meeting(from, offset, [&](Index /*wall*/, double /*fraction*/) { met = true; });
    return met;
  }
};

}  // namespace seston
