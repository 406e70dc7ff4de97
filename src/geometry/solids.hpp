// The walls of a case, with geometric queries for the host.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "seston/state.hpp"
#include "src/geometry/solid_parts.hpp"
#include "src/geometry/wall.hpp"

namespace seston {

/// All is in the engine's units, from the box's origin; a fluid's node n is at n + 1/2. Points may
/// lie outside the box. A surface belongs to its solid. Queries may run on many threads at once.
class Solids {
 public:
  /// Reads the geometry files of a resolved case, on this rank alone. Throws InputError.
  Solids(const Case& resolved, const Units& units);

  /// The case's solids in order, then the faces of its closed axes.
  const std::vector<Wall>& walls() const { return walls_; }
  bool empty() const { return walls_.empty(); }
  const UnitCell& domain() const { return domain_; }

  /// The first wall that holds the point; but beyond a closed face, that face. A point between two
  /// voxels counts as in the higher one.
  std::optional<int> solid_at(const Double3& point) const;

  /// The distance to the nearest wall, but at most `reach`. It is 0 inside one, or on it.
  double clearance(const Double3& point, double reach) const;

  /// A wall that holds some of the segment, if any does.
  std::optional<int> wall_between(const Double3& from, const Double3& to) const;
  bool crosses(const Double3& from, const Double3& to) const {
    return wall_between(from, to).has_value();
  }

  /// `solid_at` for the points `first + n * step` along x, far faster than one by one.
  void fill_row(const Double3& first, double step, std::span<WallNumber> row) const;

  /// The copies of pieces that may reach into a block, in order.
  std::vector<PieceCopy> copies_in(const Block& block) const;

  PieceList list(std::span<const PieceCopy> copies) const {
    return {pieces_.data(), copies.data(), Index(copies.size()), domain_.box};
  }
  const std::vector<Piece>& pieces() const { return pieces_; }

  /// The wall's mesh, or null. STL files and oblique planes can have one.
  const Mesh* mesh_of(int wall) const;

 private:
  void add_solid(const Case& resolved, const SolidSettings& solid, const Units& units,
                 std::vector<Block>& bounds);
  void add_face(const Case& resolved, int face, const Units& units, std::vector<Block>& bounds);

  /// Lists the piece's images that meet the box, or returns false if they are too many.
  bool add_piece(const Piece& piece, Block extent, std::vector<Block>& bounds);

  UnitCell domain_;
  std::vector<Wall> walls_;
  std::vector<Symmetry> symmetries_;               ///< For each wall.
  std::vector<std::pair<Index, Filling>> filled_;  ///< The walls that need a filling.
  std::vector<Piece> pieces_;
  std::vector<PieceCopy> copies_;  ///< Those that meet the box.
  BoundsTree tree_;                ///< Of the copies.
};

}  // namespace seston
