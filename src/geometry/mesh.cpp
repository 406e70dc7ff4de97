#include "src/geometry/mesh.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "kernels/core/threads.hpp"

namespace seston {
namespace {

/// On which side of the edge from `a` to `b` the x axis passes, exactly. If it meets the edge, it
/// is taken to lie at y = e and z = e^2 for a vanishing e: Edelsbrunner and Mücke's simulation of
/// simplicity, ACM Trans. Graph. 9, 66 (1990). Only an edge along x gives 0.
int side_of_edge(const Double3& a, const Double3& b) {
  const auto compare = [](double left, double right) {
    return int(left > right) - int(left < right);
  };
  const double plus = a.y * b.z;
  const double minus = a.z * b.y;
  if (plus != minus) return compare(plus, minus);
  if (const int side = compare(fma(a.y, b.z, -plus), fma(a.z, b.y, -minus)); side != 0) return side;
  return a.z != b.z ? compare(a.z, b.z) : compare(b.y, a.y);
}

std::optional<double> crossing_of_x_axis(const Double3& a, const Double3& b, const Double3& c) {
  const int side = side_of_edge(a, b);
  if (side == 0 || side_of_edge(b, c) != side || side_of_edge(c, a) != side) return std::nullopt;
  const Double3 weight{cross(b, c).x, cross(c, a).x, cross(a, b).x};
  const double total = weight.x + weight.y + weight.z;
  return total == 0 ? a.x : a.x + (weight.y * (b.x - a.x) + weight.z * (c.x - a.x)) / total;
}

/// Enters a shell or leaves it, and returns 1 or -1 accordingly.
int toggle(std::vector<Index>& entered, Index shell) {
  if (std::erase(entered, shell) > 0) return -1;
  entered.push_back(shell);
  return 1;
}

}  // namespace

Mesh::Mesh(TriangleMesh surface, const UnitCell& domain)
    : surface_(std::move(surface)),
      domain_(domain),
      bounds_{all_axes(infinity), all_axes(-infinity)} {
  for (const TriangleMesh::Corners& corners : surface_.triangles) {
    for (const Index vertex : corners) bounds_ = enclosing(bounds_, surface_.vertices[vertex]);
  }
  fit_to_box();
  tree_ = BoundsTree(triangle_count(), [this](Index n) { return bounds_of(triangle(n)); });
  number_shells();
  if (shell_signs_.size() > 1) find_cavities();
}

Triangle Mesh::triangle(Index n) const {
  const auto& [a, b, c] = surface_.triangles[n];
  return {surface_.vertices[a], surface_.vertices[b], surface_.vertices[c]};
}

void Mesh::fit_to_box() {
  for (int a = 0; a < 3; ++a) {
    window_.low[a] = domain_.start(a, bounds_.low[a], bounds_.high[a]);
    window_.high[a] = window_.low[a] + domain_.box[a];
    is_cut_[a] = !domain_.periodic[a] || domain_.is_spanned(a, bounds_.low[a], bounds_.high[a]);
    if (!is_cut_[a]) continue;
    for (Double3& vertex : surface_.vertices) {
      for (const double cut : {window_.low[a], window_.high[a]}) {
        if (std::abs(vertex[a] - cut) <= domain_.slack(a)) vertex[a] = cut;
      }
    }
  }
}

void Mesh::number_shells() {
  std::vector<Index> parent(surface_.vertices.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](Index vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : surface_.triangles) {
    for (const Index other : {b, c}) {
      const auto [lower, higher] = std::minmax({root_of(a), root_of(other)});
      parent[higher] = lower;
    }
  }
  shell_of_vertex_.resize(parent.size());
  for (Index vertex = 0; vertex < parent.size(); ++vertex) {
    const Index first = root_of(vertex);
    shell_of_vertex_[vertex] = first == vertex ? shell_signs_.size() : shell_of_vertex_[first];
    if (first == vertex) shell_signs_.push_back(1);
  }
}

void Mesh::find_cavities() {
  std::vector<std::vector<Index>> members(shell_signs_.size());
  for (Index n = 0; n < triangle_count(); ++n) members[shell_of(n)].push_back(n);
  std::vector<std::uint8_t> overlaps(members.size());
  cpu::parallel_for(members.size(), 1, [&](Index first, Index end) {
    for (Index shell = first; shell < end; ++shell) {
      const std::vector<Double3> points = probes(members[shell]);
      std::map<Index, std::size_t> points_inside;
      for (const Double3& point : points) {
        std::vector<Index> entered;
        for (const Crossing& crossing : crossings(point, point.x)) {
          if (crossing.x <= point.x && crossing.shell != shell) toggle(entered, crossing.shell);
        }
        for (const Index other : entered) ++points_inside[other];
      }
      for (const auto& [other, count] : points_inside) {
        if (count == points.size()) shell_signs_[shell] *= -1;
        if (count < points.size()) overlaps[shell] = 1;
      }
    }
  });
  has_overlapping_shells_ = std::ranges::count(overlaps, 1) > 0;
}

std::vector<Double3> Mesh::probes(const std::vector<Index>& shell) const {
  constexpr std::size_t middles = 32;
  if (shell.empty()) return {};
  std::vector<Double3> points(6, triangle(shell.front()).a);
  for (std::size_t n = 0; n < shell.size(); ++n) {
    const auto [a, b, c] = triangle(shell[n]);
    if (n % (shell.size() / middles + 1) == 0) points.push_back((a + b + c) / 3);
    for (const Double3& corner : {a, b, c}) {
      for (int axis = 0; axis < 3; ++axis) {
        if (corner[axis] < points[axis][axis]) points[axis] = corner;
        if (corner[axis] > points[3 + axis][axis]) points[3 + axis] = corner;
      }
    }
  }
  return points;
}

std::vector<Mesh::Crossing> Mesh::crossings(const Double3& through, double to_x) const {
  std::vector<Crossing> found;
  const Double3 line{0, through.y, through.z};
  tree_.for_each_in({{-infinity, line.y, line.z}, {to_x, line.y, line.z}}, [&](Index n) {
    const auto [a, b, c] = triangle(n);
    if (const auto x = crossing_of_x_axis(a - line, b - line, c - line)) {
      found.push_back({*x, shell_of(n)});
    }
  });
  std::ranges::sort(found, {}, &Crossing::x);
  return found;
}

void Mesh::mark_inside(const Double3& first, double step, std::span<std::uint8_t> inside) const {
  Double3 start = first - domain_.whole_boxes(first - window_.low);
  const double last_x = start.x + double(inside.size() - 1) * step;
  const std::vector<Crossing> line = crossings(start, last_x);

  std::vector<Index> entered;
  auto next = line.begin();
  int depth = 0;
  for (std::size_t n = 0; n < inside.size(); ++n) {
    if (domain_.periodic.x && start.x + double(n) * step >= window_.high.x) {
      start.x -= domain_.box.x;
      entered.clear();
      next = line.begin();
      depth = 0;
    }
    for (; next != line.end() && next->x <= start.x + double(n) * step; ++next) {
      depth += toggle(entered, next->shell) * shell_signs_[next->shell];
    }
    inside[n] = depth > 0;
  }
}

bool Mesh::contains(const Double3& point) const {
  std::uint8_t inside = 0;
  mark_inside(point, 1, {&inside, 1});
  return inside != 0;
}

}  // namespace seston
