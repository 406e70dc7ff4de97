#include "src/geometry/mesh_surface.hpp"

#include <algorithm>
#include <array>

namespace seston {
namespace {

using Polygon = std::vector<Double3>;
using Segment = std::array<Double3, 2>;

/// Where a segment passes a level along an axis. Its direction makes no difference.
Double3 point_at(Segment ends, int axis, double level) {
  if (ends[0][axis] > ends[1][axis]) std::swap(ends[0], ends[1]);
  const auto& [low, high] = ends;
  if (level == high[axis]) return high;
  Double3 point = low + (high - low) * ((level - low[axis]) / (high[axis] - low[axis]));
  point[axis] = level;
  return point;
}

/// A side of the window.
struct Cut {
  int axis;
  double level;
  double inward;

  Cut(const Mesh& mesh, int face)
      : axis(face / 2),
        level(face % 2 == 0 ? mesh.window().low[axis] : mesh.window().high[axis]),
        inward(face % 2 == 0 ? 1 : -1) {}

  bool keeps(const Double3& point) const { return (point[axis] - level) * inward > 0; }

  /// The part of a polygon that is kept. `section` gets the points at which its outline is cut.
  Polygon clip(const Polygon& polygon, Polygon& section) const {
    Polygon kept;
    for (std::size_t n = 0; n < polygon.size(); ++n) {
      const Segment edge{polygon[n], polygon[(n + 1) % polygon.size()]};
      if (keeps(edge[0])) kept.push_back(edge[0]);
      if (keeps(edge[0]) == keeps(edge[1])) continue;
      section.push_back(point_at(edge, axis, level));
      if (kept.empty() || kept.back() != section.back()) kept.push_back(section.back());
    }
    return kept;
  }
};

class SurfaceBuilder {
 public:
  SurfaceBuilder(const Mesh& mesh, const UnitCell& domain) : mesh_(mesh), domain_(domain) {
    for (Index n = 0; n < mesh.triangle_count(); ++n) {
      const auto [a, b, c] = mesh.triangle(n);
      add({a, b, c});
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (domain.periodic[axis] && mesh.is_cut(axis)) add_seam(axis);
    }
  }

  std::vector<Triangle> triangles;

 private:
  void add(Polygon polygon, int uncut_axis = -1) {
    Polygon section;
    for (int face = 0; face < 6; ++face) {
      const Cut cut(mesh_, face);
      if (!mesh_.is_cut(cut.axis) || cut.axis == uncut_axis) continue;
      if (std::ranges::all_of(polygon, [&](const Double3& p) { return cut.keeps(p); })) continue;
      polygon = cut.clip(polygon, section);
    }
    for (std::size_t n = 2; n < polygon.size(); ++n) {
      triangles.push_back({polygon[0], polygon[n - 1], polygon[n]});
    }
  }

  /// The mesh's outlines on both sides of the window, laid onto the low side and sorted along `u`.
  std::vector<Segment> outlines(int axis, int u) const {
    std::vector<Segment> segments;
    for (const Cut& cut : {Cut(mesh_, 2 * axis), Cut(mesh_, 2 * axis + 1)}) {
      for (Index n = 0; n < mesh_.triangle_count(); ++n) {
        const auto [a, b, c] = mesh_.triangle(n);
        if (cut.keeps(a) == cut.keeps(b) && cut.keeps(a) == cut.keeps(c)) continue;
        Polygon ends;
        cut.clip({a, b, c}, ends);
        for (Double3& end : ends) end[axis] = mesh_.window().low[axis];
        std::ranges::sort(ends, {}, [u](const Double3& end) { return end[u]; });
        if (ends[0][u] < ends[1][u]) segments.push_back({ends[0], ends[1]});
      }
    }
    std::ranges::stable_sort(segments, {}, [u](const Segment& segment) { return segment[0][u]; });
    return segments;
  }

  /// The outlines' corners divide the cut into strips, and the outlines each strip into trapezoids.
  void add_seam(int axis) {
    const int u = (axis + 1) % 3;
    const std::vector<Segment> segments = outlines(axis, u);
    std::vector<double> levels;
    for (const auto& [from, to] : segments) levels.insert(levels.end(), {from[u], to[u]});
    std::ranges::sort(levels);
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());

    std::vector<Segment> active;
    auto next = segments.begin();
    for (std::size_t n = 1; n < levels.size(); ++n) {
      for (; next != segments.end() && (*next)[0][u] < levels[n]; ++next) active.push_back(*next);
      std::erase_if(active, [&](const Segment& segment) { return segment[1][u] < levels[n]; });
      add_strip(axis, active, levels[n - 1], levels[n]);
    }
  }

  void add_strip(int axis, const std::vector<Segment>& segments, double from, double to) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    std::vector<Segment> rungs;
    for (const Segment& segment : segments) {
      rungs.push_back({point_at(segment, u, from), point_at(segment, u, to)});
    }
    std::ranges::stable_sort(rungs, {},
                             [v](const Segment& rung) { return rung[0][v] + rung[1][v]; });

    // Where two outlines cross, the strip is split.
    for (std::size_t n = 1; n < rungs.size(); ++n) {
      const double before = rungs[n][0][v] - rungs[n - 1][0][v];
      const double after = rungs[n][1][v] - rungs[n - 1][1][v];
      if (std::min(before, after) >= -touching / 8) continue;
      const double level = from + (to - from) * before / (before - after);
      if (!(level > from && level < to)) continue;
      add_strip(axis, segments, from, level);
      add_strip(axis, segments, level, to);
      return;
    }
    const Double3 inward = unit_vector(axis) * (1e-10 * domain_.box[axis]);
    for (std::size_t n = 1; n < rungs.size(); ++n) {
      const Polygon corners{rungs[n - 1][0], rungs[n - 1][1], rungs[n][1], rungs[n][0]};
      if (corners[3][v] - corners[0][v] + corners[2][v] - corners[1][v] < touching / 8) continue;
      add_if_step(corners, axis, inward);
    }
  }

  /// A trapezoid may reach beyond the window, where the mesh does not count. So it is cut first.
  void add_if_step(const Polygon& corners, int axis, const Double3& inward) {
    const std::size_t before = triangles.size();
    add(corners, axis);
    if (triangles.size() == before) return;
    const auto area = [](const Triangle& t) { return norm(cross(t.b - t.a, t.c - t.a)); };
    const auto [a, b, c] =
        *std::ranges::max_element(triangles.begin() + before, triangles.end(), {}, area);
    const Double3 point = a + ((b - a) + (c - a)) / 3;
    if (mesh_.contains(point + inward) == mesh_.contains(point - inward)) triangles.resize(before);
  }

  const Mesh& mesh_;
  const UnitCell& domain_;
};

}  // namespace

std::vector<Triangle> surface_in_box(const Mesh& mesh, const UnitCell& domain) {
  return std::move(SurfaceBuilder(mesh, domain).triangles);
}

}  // namespace seston
