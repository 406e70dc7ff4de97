// Raw voxel images: one byte a voxel, with x running fastest, and no header.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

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

  /// The different bytes of the image, ascending. It reads the whole file.
  std::vector<int> values() const;

 private:
  MappedFile file_;
};

/// An image with more than two values does not show which are solid, so its case file must give
/// `solid_value`. Throws InputError if it does not, and otherwise adds a note for each. It reads
/// all of each image.
void check_voxel_values(const Case& settings, std::vector<std::string>& notes);

}  // namespace seston
