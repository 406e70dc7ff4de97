// Joins loose triangles into a closed surface.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "seston/vec3.hpp"

namespace seston {

/// An even number of triangles meets at each edge. They may be wound either way.
struct TriangleMesh {
  using Corners = std::array<std::uint32_t, 3>;

  std::vector<Double3> vertices;
  std::vector<Corners> triangles;
};

/// Takes three corners for each triangle. Joins those that agree to rounding, and drops collapsed
/// and repeated triangles. Throws InputError if the surface is open.
TriangleMesh close_mesh(const std::vector<Double3>& corners);

}  // namespace seston
