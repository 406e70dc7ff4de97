// Turns one solid of a case into shapes in the engine's units.
#pragma once

#include <memory>
#include <vector>

#include "io/geometry/voxel_file.hpp"
#include "kernels/walls/pieces.hpp"
#include "seston/case.hpp"
#include "src/geometry/mesh.hpp"

namespace seston {

/// Which periodic images of a solid's shapes are the same.
struct Symmetry {
  Vec3<bool> along_axis{};  ///< A move by one box along this axis changes nothing.
  Int3 repeat{};            ///< Nor does this move, in boxes.

  /// The canonical one of all periodic shifts that give the same image as `turns`.
  Int3 reduced(Int3 turns) const;
};

struct MappedImage {
  explicit MappedImage(const VoxelShape& shape) : file(shape) {}

  VoxelFile file;
  VoxelImage image{};
};

/// What tells inside from outside, where the shapes alone do not.
struct Filling {
  bool is_inverted = false;
  std::unique_ptr<Mesh> mesh;
  std::unique_ptr<MappedImage> voxels;

  /// The solid is all that lies outside its shapes.
  bool is_hollow() const { return is_inverted && !mesh && !voxels; }
};

struct SolidParts {
  struct Part {
    Shape shape;
    Block bounds;  ///< With their periodic images, these cover the shape as far as it counts.
  };

  std::vector<Part> parts;
  Symmetry symmetry;
  Filling filling;
  Double3 center{};
};

/// Reads the solid's file, if it has one. Throws InputError.
SolidParts make_parts(const Case& settings, const SolidSettings& solid, const UnitCell& domain);

/// A unit vector along one that is not zero.
Double3 direction(const Double3& vector);

}  // namespace seston
