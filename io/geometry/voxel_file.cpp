#include "io/geometry/voxel_file.hpp"

#include <fmt/ranges.h>

#include <array>
#include <vector>

namespace seston {
namespace {

std::string text_of(const std::vector<int>& values) {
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
                                 shape.solid_value, text_of(values())));
  }
  if (bytes.find_first_not_of(solid) == std::string_view::npos) {
    throw InputError(fmt::format("every voxel of {} has solid_value = {}, so it shows no surface",
                                 name, shape.solid_value));
  }
}

std::vector<int> VoxelFile::values() const {
  std::array<bool, 256> occurs{};
  for (const char byte : file_.bytes()) occurs[static_cast<std::uint8_t>(byte)] = true;
  std::vector<int> values;
  for (int value = 0; value < 256; ++value) {
    if (occurs[value]) values.push_back(value);
  }
  return values;
}

void check_voxel_values(const Case& settings, std::vector<std::string>& notes) {
  for (const SolidSettings& solid : settings.solids) {
    const auto* shape = std::get_if<VoxelShape>(&solid.shape);
    if (shape == nullptr) continue;
    const std::string table = "solids." + solid.name;
    std::vector<int> values;
    try {
      values = VoxelFile(*shape).values();
    } catch (const InputError& error) {
      throw settings.error(table + ".file", error.what());
    }
    if (values.size() <= 2) continue;
    const std::string found =
        fmt::format("{} has the values {}", shape->file.string(), text_of(values));
    if (settings.origins.contains(table) && !settings.origins.contains(table + ".solid_value")) {
      throw settings.error(
          table + ".solid_value",
          fmt::format("is needed, since {}. Give the one value that is solid, or the one that is "
                      "fluid together with invert = true. If several are solid and several fluid, "
                      "save the image with two values",
                      found));
    }
    notes.push_back(fmt::format("[{}]: {}, and all but {} are {}", table, found, shape->solid_value,
                                solid.invert ? "solid" : "fluid"));
  }
}

}  // namespace seston
