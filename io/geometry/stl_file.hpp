// Reads STL files, ASCII or binary.
#pragma once

#include <filesystem>

#include "io/geometry/triangle_mesh.hpp"

namespace seston {

/// All solids of the file as one closed mesh. Throws InputError.
TriangleMesh read_stl(const std::filesystem::path& path);

}  // namespace seston
