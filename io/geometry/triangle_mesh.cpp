#include "io/geometry/triangle_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "seston/error.hpp"

namespace seston {
namespace {

using Corners = TriangleMesh::Corners;
using Edge = std::uint64_t;  // The lower vertex's number, then the higher one's.

std::array<std::uint32_t, 2> ends_of(Edge edge) {
  return {static_cast<std::uint32_t>(edge >> 32), static_cast<std::uint32_t>(edge)};
}

/// One of each value that occurs an odd number of times in a sorted list.
template <class T>
std::vector<T> unpaired(const std::vector<T>& sorted) {
  std::vector<T> left;
  for (const T& value : sorted) {
    if (!left.empty() && left.back() == value) {
      left.pop_back();
    } else {
      left.push_back(value);
    }
  }
  return left;
}

std::vector<Edge> open_edges(const std::vector<Corners>& triangles) {
  std::vector<Edge> edges;
  edges.reserve(3 * triangles.size());
  for (const auto& [a, b, c] : triangles) {
    edges.insert(edges.end(), {Edge{a} << 32 | b, Edge{a} << 32 | c, Edge{b} << 32 | c});
  }
  std::ranges::sort(edges);
  return unpaired(edges);
}

TriangleMesh join_equal_corners(const std::vector<Double3>& corners) {
  std::vector<std::uint32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t n) {
    return std::tuple(corners[n].x, corners[n].y, corners[n].z);
  });
  TriangleMesh mesh{{}, std::vector<Corners>(corners.size() / 3)};
  for (const std::uint32_t n : order) {
    if (mesh.vertices.empty() || mesh.vertices.back() != corners[n])
      mesh.vertices.push_back(corners[n]);
    mesh.triangles[n / 3][n % 3] = mesh.vertices.size() - 1;
  }
  return mesh;
}

/// Joins the ends of open edges that are about a millionth of the mesh's size apart, or less.
void join_near_corners(TriangleMesh& mesh, const std::vector<Edge>& open) {
  const Double3 anchor = mesh.vertices.front();
  double size = 0;
  for (const Double3& vertex : mesh.vertices)
    size = std::max(size, dot(vertex - anchor, vertex - anchor));
  const double cell_edge = 1e-6 * std::sqrt(size);

  std::vector<bool> is_loose(mesh.vertices.size());
  for (const Edge edge : open) {
    for (const std::uint32_t end : ends_of(edge)) is_loose[end] = true;
  }
  std::vector<std::uint32_t> joined(mesh.vertices.size());
  std::map<std::array<int, 3>, std::uint32_t> kept;
  for (std::uint32_t vertex = 0; vertex < joined.size(); ++vertex) {
    joined[vertex] = vertex;
    if (!is_loose[vertex]) continue;
    const Int3 cell = ((mesh.vertices[vertex] - anchor) / cell_edge).as<int>();
    const Region around{cell - Int3{1, 1, 1}, {3, 3, 3}};
    for (std::uint32_t n = 0; n < around.volume() && joined[vertex] == vertex; ++n) {
      const auto [x, y, z] = around.node(n);
      if (const auto near = kept.find({x, y, z}); near != kept.end()) joined[vertex] = near->second;
    }
    if (joined[vertex] == vertex) kept[{cell.x, cell.y, cell.z}] = vertex;
  }
  for (Corners& triangle : mesh.triangles) {
    for (std::uint32_t& vertex : triangle) vertex = joined[vertex];
  }
}

/// Drops collapsed and repeated triangles if that closes the mesh, or else returns the open edges.
std::vector<Edge> try_closing(std::vector<Corners>& triangles) {
  for (Corners& triangle : triangles) std::ranges::sort(triangle);
  std::erase_if(triangles, [](const Corners& c) { return c[0] == c[1] || c[1] == c[2]; });
  std::ranges::sort(triangles);
  // A triangle that is there twice is either a slip, or a face between two bodies that touch.
  std::vector<Corners> kept = triangles;
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  std::vector<Edge> open = open_edges(kept);
  if (!open.empty() && kept.size() < triangles.size()) {
    kept = unpaired(triangles);
    if (open_edges(kept).empty() && !kept.empty()) open.clear();
  }
  if (open.empty()) triangles = std::move(kept);
  return open;
}

}  // namespace

TriangleMesh close_mesh(const std::vector<Double3>& corners) {
  TriangleMesh mesh = join_equal_corners(corners);
  std::vector<Edge> open = try_closing(mesh.triangles);
  if (!open.empty()) {
    join_near_corners(mesh, open);
    open = try_closing(mesh.triangles);
  }
  if (!open.empty()) {
    const auto place = [&](int end) {
      const auto [x, y, z] = mesh.vertices[ends_of(open.front())[end]];
      return fmt::format("({:.7g}, {:.7g}, {:.7g})", x, y, z);
    };
    throw InputError(fmt::format(
        "the surface is not closed, so it has no inside: it has {} open edges, such as the one "
        "from {} to {}. Fill its holes, and cap the ends of tubes, in a mesh editor",
        open.size(), place(0), place(1)));
  }
  if (mesh.triangles.empty()) throw InputError("there are no triangles with an area");
  return mesh;
}

}  // namespace seston
