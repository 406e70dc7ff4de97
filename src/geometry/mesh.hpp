// The inside of a closed mesh, whichever way its triangles are wound.
#pragma once

#include <span>
#include <vector>

#include "io/geometry/triangle_mesh.hpp"
#include "src/geometry/bounds_tree.hpp"
#include "src/geometry/unit_cell.hpp"

namespace seston {

/// A mesh is made of shells, which are connected. Its inside is their union, except that a shell
/// wholly inside another is a cavity.
class Mesh {
 public:
  /// `surface` is in the engine's units. Vertices that nearly lie on a cut are moved onto it.
  Mesh(TriangleMesh surface, const UnitCell& domain);

  Index triangle_count() const { return surface_.triangles.size(); }
  Triangle triangle(Index n) const;
  Index shell_count() const { return shell_signs_.size(); }
  Index shell_of(Index triangle) const { return shell_of_vertex_[surface_.triangles[triangle][0]]; }
  const Block& bounds() const { return bounds_; }
  bool has_overlapping_shells() const { return has_overlapping_shells_; }

  /// The part of the mesh that is kept: one period, as large as the box.
  const Block& window() const { return window_; }

  /// Whether the window's two sides across an axis cut the mesh, or may.
  bool is_cut(int axis) const { return is_cut_[axis]; }

  /// Says which of the points `first + n * step` along x are inside the mesh or a periodic image.
  void mark_inside(const Double3& first, double step, std::span<std::uint8_t> inside) const;

  bool contains(const Double3& point) const;

 private:
  struct Crossing {
    double x;
    Index shell;
  };

  /// Where the line along x through a point crosses the mesh, up to `to_x` at least, in order.
  std::vector<Crossing> crossings(const Double3& through, double to_x) const;
  /// Points of a shell, given by its triangles: the six outermost, and a spread of others.
  std::vector<Double3> probes(const std::vector<Index>& shell) const;
  void fit_to_box();
  void number_shells();
  void find_cavities();

  TriangleMesh surface_;
  UnitCell domain_;
  Block bounds_;
  Block window_{};
  Vec3<bool> is_cut_{};
  BoundsTree tree_;
  std::vector<Index> shell_of_vertex_;
  std::vector<int> shell_signs_;  ///< -1 for a cavity.
  bool has_overlapping_shells_ = false;
};

}  // namespace seston
