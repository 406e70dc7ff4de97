// Raw voxel images: one byte a voxel, with x running fastest, and no header.
#pragma once

#include <cstdint>

#include "io/geometry/mapped_file.hpp"
#include "seston/case.hpp"

namespace seston {

class VoxelFile {
 public:
  /// Throws InputError if the size is wrong, or if no voxel or every voxel is solid.
  explicit VoxelFile(const VoxelShape& shape);

  const std::uint8_t* voxels() const {
    return reinterpret_cast<const std::uint8_t*>(file_.bytes().data());
  }

 private:
  MappedFile file_;
};

}  // namespace seston
