#include "io/geometry/voxel_file.hpp"

#include <fmt/ranges.h>

#include <array>
#include <vector>

namespace seston {
namespace {

std::string values_in(std::string_view bytes) {
  std::array<bool, 256> occurs{};
  for (const char byte : bytes) occurs[static_cast<std::uint8_t>(byte)] = true;
  std::vector<int> values;
  for (int value = 0; value < 256; ++value) {
    if (occurs[value]) values.push_back(value);
  }
  if (values.size() <= 8) return fmt::to_string(fmt::join(values, ", "));
  return fmt::format("{} to {}", values.front(), values.back());
}

}  // namespace

VoxelFile::VoxelFile(const VoxelShape& shape) : file_(shape.file) {
  const std::string name = shape.file.string();
  const std::string_view bytes = file_.bytes();
  const auto [x, y, z] = shape.dimensions;
  if (std::ssize(bytes) != product(shape.dimensions)) {
    throw InputError(fmt::format(
        "{} has {} bytes, but dimensions = [{}, {}, {}] needs {}: one byte a voxel, and no header",
        name, bytes.size(), x, y, z, product(shape.dimensions)));
  }
  const auto solid = static_cast<char>(shape.solid_value);
  if (bytes.find(solid) == std::string_view::npos) {
    throw InputError(fmt::format("{} has no voxel with solid_value = {}; its values are {}", name,
                                 shape.solid_value, values_in(bytes)));
  }
  if (bytes.find_first_not_of(solid) == std::string_view::npos) {
    throw InputError(fmt::format("every voxel of {} has solid_value = {}, so it shows no surface",
                                 name, shape.solid_value));
  }
}

}  // namespace seston
