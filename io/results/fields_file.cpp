// The groups and datasets of fields.vtkhdf.
#include "io/results/fields_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/ranks.hpp"

namespace seston {
namespace {

using hdf5::File;
using hdf5::Shape;
using hdf5::Slab;
using hdf5::type_of;

constexpr hsize_t fetched_nodes = 1 << 20;

const std::string density = "/VTKHDF/PointData/density";
const std::string velocity = "/VTKHDF/PointData/velocity";
const std::string solid = "/VTKHDF/PointData/solid";

/// VTK's reader wants no axis for a direction in which the image has a single point.
Shape without_flat_axes(const Shape& values, const FieldGrid& grid) {
  const Shape count = hdf5::shape_of(grid.count);
  Shape kept;
  for (int axis = 0; axis < 3; ++axis) {
    if (count[axis] > 1) kept.push_back(values[axis]);
  }
  return kept;
}

std::string describe(const FieldGrid& grid) {
  return fmt::format("{} x {} x {} nodes from ({}, {}, {}) with stride {}", grid.count.x,
                     grid.count.y, grid.count.z, grid.first.x, grid.first.y, grid.first.z,
                     grid.stride);
}

void declare_image(File& file, const ImagePoints& points) {
  const auto& [count, origin, spacing] = points;
  const std::string root = "/VTKHDF";
  file.set_numbers<std::int64_t>(root, "Version", {2, 0});
  file.set_string(root, "Type", "ImageData");
  file.set_numbers<std::int64_t>(root, "WholeExtent",
                                 {0, count.x - 1, 0, count.y - 1, 0, count.z - 1});
  file.set_numbers<double>(root, "Origin", {origin.x, origin.y, origin.z});
  file.set_numbers<double>(root, "Spacing", {spacing.x, spacing.y, spacing.z});
  file.set_numbers<double>(root, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
}

void build(File& file, const FieldGrid& grid) {
  declare_image(file, {grid.count, grid.origin, {grid.spacing, grid.spacing, grid.spacing}});
  file.write_text("grid", describe(grid));

  Shape frame = without_flat_axes(hdf5::shape_of(grid.count), grid);
  file.create_series(density, type_of<double>(), frame);
  file.create_series(solid, type_of<std::uint8_t>(), frame);
  frame.push_back(3);
  file.create_series(velocity, type_of<double>(), frame);
}

/// The grid's points that lie in a block of nodes.
Region points_in(const Region& block, const FieldGrid& grid) {
  Region points;
  for (int axis = 0; axis < 3; ++axis) {
    const auto points_below = [&](int node) {
      const int distance = node - grid.first[axis];
      return distance <= 0 ? 0 : std::min((distance - 1) / grid.stride + 1, grid.count[axis]);
    };
    points.first[axis] = points_below(block.first[axis]);
    points.size[axis] = points_below(block.end()[axis]) - points.first[axis];
  }
  return points;
}

FluidFrame sample(const Region& points, const FieldGrid& grid,
                  const std::function<FluidFrame(const Region&)>& fetch) {
  if (points.volume() == 0) return {};
  const Int3 one{1, 1, 1};
  const Region nodes{grid.first + points.first * grid.stride,
                     (points.size - one) * grid.stride + one};
  FluidFrame frame = fetch(nodes);
  if (grid.stride == 1) return frame;
  for (std::uint32_t n = 0; n < points.volume(); ++n) {
    const std::size_t source = nodes.place(grid.first + points.node(n) * grid.stride);
    frame.density[n] = frame.density[source];
    frame.velocity[n] = frame.velocity[source];
    frame.solid[n] = frame.solid[source];
  }
  return frame;
}

}  // namespace

const SeriesLayout& FieldsFile::layout() {
  static const SeriesLayout layout{
      "/step",
      "/VTKHDF/Steps/Values",
      {density, velocity, solid},
      [](File& file, std::int64_t frames) { file.set_number("/VTKHDF/Steps", "NSteps", frames); }};
  return layout;
}

FieldsFile::FieldsFile(const std::filesystem::path& path, const FieldGrid& grid,
                       std::string_view case_text, MPI_Comm ranks)
    : SeriesFile(path, layout(), case_text, ranks, [&](File& file) { build(file, grid); }),
      grid_(grid) {}

bool FieldsFile::holds(const std::filesystem::path& path, const FieldGrid& grid, MPI_Comm ranks) {
  return File(path, File::Mode::read, ranks).read_text("grid") == describe(grid);
}

void FieldsFile::append(std::int64_t step, double time, const Region& block,
                        const std::function<FluidFrame(const Region&)>& fetch) {
  add_frame(step, time);
  const auto write_piece = [&](const Slab& piece) {
    const Region points = hdf5::region_of(piece);
    const FluidFrame frame = sample(points, grid_, fetch);
    const Slab slab{
        hdf5::stacked(0, without_flat_axes(piece.first, grid_)),
        hdf5::stacked(points.volume() > 0 ? 1 : 0, without_flat_axes(piece.size, grid_))};
    write(density, slab, frame.density.data());
    write(velocity, slab, frame.velocity.data());
    write(solid, slab, frame.solid.data());
  };
  const hsize_t stride = grid_.stride;
  hdf5::for_each_piece(ranks(), hdf5::slab_of(points_in(block, grid_)),
                       fetched_nodes / stride / stride / stride, write_piece);
}

void write_solid_image(const std::filesystem::path& path, const ImagePoints& points,
                       std::string_view case_text, const Region& block,
                       const std::function<std::vector<std::int32_t>(const Region&)>& fetch,
                       MPI_Comm ranks) {
  const FieldGrid grid{.count = points.count};
  File file(draft_of(path), File::Mode::create, ranks);
  hdf5::record_origin(file, case_text);
  declare_image(file, points);
  {
    hdf5::Dataset numbers = file.create_array(solid, type_of<std::int32_t>(),
                                              without_flat_axes(hdf5::shape_of(grid.count), grid));
    hdf5::for_each_piece(ranks, hdf5::slab_of(block), fetched_nodes, [&](const Slab& piece) {
      const Region part = hdf5::region_of(piece);
      Slab slab{without_flat_axes(piece.first, grid), without_flat_axes(piece.size, grid)};
      if (part.volume() == 0) std::ranges::fill(slab.size, 0);
      numbers.write(slab, fetch(part).data());
    });
  }
  file.close();
  on_first_rank(ranks, [&] { rename_file(draft_of(path), path); });
}

}  // namespace seston
