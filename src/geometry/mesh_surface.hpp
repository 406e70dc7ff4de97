// The surface that a mesh has once it is cut to the box and repeated with it.
#pragma once

#include <vector>

#include "src/geometry/mesh.hpp"

namespace seston {

/// The mesh's triangles as far as they lie in its window. Caps on the window's sides are left out,
/// which opens a pipe. New ones are added where inside meets outside across a periodic cut.
std::vector<Triangle> surface_in_box(const Mesh& mesh, const UnitCell& domain);

}  // namespace seston
