// Meshes for tests, and STL files of them.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "src/geometry/unit_cell.hpp"

namespace seston {

using Facets = std::vector<Triangle>;

inline Facets operator+(Facets a, const Facets& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// The body that three edges span from a corner. Half of its triangles are wound the wrong way.
inline Facets brick(const Double3& corner, const Vec3<Double3>& edges) {
  const auto at = [&](int bits) {
    return corner + edges.x * (bits & 1) + edges.y * (bits >> 1 & 1) + edges.z * (bits >> 2);
  };
  Facets facets;
  for (const auto& [a, b, c] : {Int3{1, 2, 4}, Int3{2, 4, 1}, Int3{4, 1, 2}}) {
    for (const int base : {0, a}) {
      facets.push_back({at(base), at(base + b), at(base + b + c)});
      facets.push_back({at(base), at(base + c), at(base + b + c)});
    }
  }
  return facets;
}

inline Facets brick(const Block& block) {
  const Double3 size = block.high - block.low;
  return brick(block.low, {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}});
}

/// About 4 * rings^2 triangles. The seam and the poles close only to rounding.
inline Facets globe(const Ball& ball, int rings) {
  const auto at = [&](int ring, int sector) {
    const double down = std::numbers::pi * ring / rings;
    const double round = std::numbers::pi * sector / rings;
    return ball.center + Double3{std::cos(down), std::sin(down) * std::cos(round),
                                 std::sin(down) * std::sin(round)} *
                             ball.radius;
  };
  Facets facets;
  for_each_node({{}, {rings, 2 * rings, 1}}, [&](const Int3& n) {
    facets.push_back({at(n.x, n.y), at(n.x + 1, n.y), at(n.x + 1, n.y + 1)});
    facets.push_back({at(n.x, n.y), at(n.x + 1, n.y + 1), at(n.x, n.y + 1)});
  });
  return facets;
}

inline std::string ascii_stl(const Facets& facets) {
  std::string text = "solid a facet of the test\n";
  for (const auto& [a, b, c] : facets) {
    text += "  facet normal 0 0 0\n    outer loop\n";
    for (const auto& [x, y, z] : {a, b, c}) text += fmt::format("      vertex {} {} {}\n", x, y, z);
    text += "    endloop\n  endfacet\n";
  }
  return text + "endsolid\n";
}

inline std::string binary_stl(const Facets& facets) {
  std::string bytes = fmt::format("{:80}", "solid, though binary");
  const auto append = [&](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  append(std::uint32_t(facets.size()));
  for (const auto& [a, b, c] : facets) {
    for (const Double3& vector : {Double3{}, a, b, c}) append(vector.as<float>());
    append(std::uint16_t{0});
  }
  return bytes;
}

}  // namespace seston
