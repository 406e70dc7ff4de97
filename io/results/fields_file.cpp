// The groups and datasets of fields.vtkhdf.
#include "io/results/fields_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "decomposition/communicator.hpp"
#include "io/shared_files.hpp"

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

const std::string steps_group = "/VTKHDF/Steps";
const std::string times = steps_group + "/Values";
const std::string offsets_group = steps_group + "/PointDataOffsets";

/// VTK's reader wants no axis for a direction in which the image has a single point.
Shape without_flat_axes(const Shape& values, const Int3& points) {
  const Shape count = hdf5::shape_of(points);
  Shape kept;
  for (int axis = 0; axis < 3; ++axis) {
    if (count[axis] > 1) kept.push_back(values[axis]);
  }
  return kept;
}

/// Up to 9.6.0, VTK reads a flat image only if its flat axes are z, or y and z, and 9.4 and 9.5
/// crash on one that is rotated. So the file holds any other single layer twice.
Int3 copies_for(const Int3& count) {
  return {count.x == 1 ? 2 : 1, count.y == 1 && count.z > 1 ? 2 : 1, 1};
}

Int3 with_copies(Int3 count, const Int3& copies) {
  for (int axis = 0; axis < 3; ++axis) count[axis] *= copies[axis];
  return count;
}

/// The values of some points, with their copies.
template <class T>
std::vector<T> with_copies(std::vector<T> values, const Int3& count, const Int3& copies) {
  if (product(copies) == 1) return values;
  const Region stored{{}, with_copies(count, copies)};
  std::vector<T> copied(stored.volume());
  for (std::uint32_t n = 0; n < copied.size(); ++n) {
    Int3 point = stored.node(n);
    for (int axis = 0; axis < 3; ++axis) point[axis] /= copies[axis];
    copied[n] = values[Region{{}, count}.index(point)];
  }
  return copied;
}

/// Where some of an image's `count` points and their copies lie in its arrays.
Slab stored_slab(const Region& points, const Int3& count, const Int3& copies) {
  const Int3 stored = with_copies(count, copies);
  return {without_flat_axes(hdf5::shape_of(points.first), stored),
          without_flat_axes(hdf5::shape_of(with_copies(points.size, copies)), stored)};
}

Shape stored_shape(const Int3& count) {
  return stored_slab({{}, count}, count, copies_for(count)).size;
}

/// VTK takes a file for a time series only if it has two steps, and cannot read its arrays
/// otherwise. So a single frame is listed as two steps, which both point to it.
void record_frames(File& file, std::int64_t frames) {
  if (frames != 1) {
    file.set_number(steps_group, "NSteps", frames);
    if (file.has(offsets_group)) file.unlink(offsets_group);
    return;
  }
  hdf5::Dataset listed = file.open(times);
  std::array<double, 2> twice{};
  listed.read(hdf5::rows(0, 1), twice.data());
  twice[1] = twice[0];
  listed.resize(2);
  listed.write_whole(twice.data());
  if (file.has(offsets_group)) return;

  const std::string first = offsets_group + "/density";
  file.create_series(first, type_of<std::int64_t>(), {}, 2);
  hdf5::Dataset offsets = file.open(first);
  offsets.resize(2);
  offsets.write_whole(std::array<std::int64_t, 2>{}.data());
  for (const char* name : {"/velocity", "/solid"}) file.link(first, offsets_group + name);
  file.set_number<std::int64_t>(steps_group, "NSteps", 2);
}

std::string describe(const FieldGrid& grid) {
  return fmt::format("{} x {} x {} nodes from ({}, {}, {}) with stride {}", grid.count.x,
                     grid.count.y, grid.count.z, grid.first.x, grid.first.y, grid.first.z,
                     grid.stride);
}

void declare_image(File& file, const ImagePoints& points) {
  const Int3 count = with_copies(points.count, copies_for(points.count));
  const Double3& origin = points.origin;
  Double3 spacing = points.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    if (count[axis] != points.count[axis]) spacing[axis] *= 1e-6;  // A copy lies on its original.
  }
  const std::string root = "/VTKHDF";
  file.set_numbers<std::int64_t>(root, "Version", {2, 0});
  file.set_string(root, "Type", "ImageData");
  file.set_numbers<std::int64_t>(root, "WholeExtent",
                                 {0, count.x - 1, 0, count.y - 1, 0, count.z - 1});
  file.set_numbers<double>(root, "Origin", {origin.x, origin.y, origin.z});
  file.set_numbers<double>(root, "Spacing", {spacing.x, spacing.y, spacing.z});
  file.set_numbers<double>(root, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
}

void build(File& file, const FieldGrid& grid, hsize_t planned_frames) {
  declare_image(file, {grid.count, grid.origin, {grid.spacing, grid.spacing, grid.spacing}});
  file.write_text("grid", describe(grid));

  Shape frame = stored_shape(grid.count);
  file.create_series(density, type_of<double>(), frame, planned_frames);
  file.create_series(solid, type_of<std::uint8_t>(), frame, planned_frames);
  frame.push_back(3);
  file.create_series(velocity, type_of<double>(), frame, planned_frames);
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
    const std::size_t source = nodes.index(grid.first + points.node(n) * grid.stride);
    frame.density[n] = frame.density[source];
    frame.velocity[n] = frame.velocity[source];
    frame.solid[n] = frame.solid[source];
  }
  return frame;
}

}  // namespace

const SeriesLayout& FieldsFile::layout() {
  static const SeriesLayout layout{"/step", times, {density, velocity, solid}, record_frames};
  return layout;
}

FieldsFile::FieldsFile(const FilePath& path, const FieldGrid& grid, std::string_view case_text,
                       hsize_t planned_frames, const Communicator& ranks)
    : SeriesFile(
          path, layout(),
          {case_text, planned_frames, [&](File& file) { build(file, grid, planned_frames); }},
          ranks),
      grid_(grid),
      copies_(frame_bytes(density) > product(grid.count) * sizeof(double) ? copies_for(grid.count)
                                                                          : Int3{1, 1, 1}) {}

bool FieldsFile::holds(const FilePath& path, const FieldGrid& grid, const Communicator& ranks) {
  return ranks.on_first_rank([&] {
    return File(path, File::Mode::read, MPI_COMM_SELF).read_text("grid") == describe(grid);
  });
}

void FieldsFile::append(std::int64_t step, double time, const Region& block,
                        const std::function<FluidFrame(const Region&)>& fetch) {
  add_frame(step, time);
  const auto write_piece = [&](const Slab& piece) {
    const Region points = hdf5::region_of(piece);
    FluidFrame frame = sample(points, grid_, fetch);
    const Slab part = stored_slab(points, grid_.count, copies_);
    const Slab slab{hdf5::stacked(0, part.first),
                    hdf5::stacked(points.volume() > 0 ? 1 : 0, part.size)};
    const auto write_array = [&](const std::string& name, auto& values) {
      write(name, slab, with_copies(std::move(values), points.size, copies_).data());
    };
    write_array(density, frame.density);
    write_array(velocity, frame.velocity);
    write_array(solid, frame.solid);
  };
  const hsize_t stride = grid_.stride;
  hdf5::for_each_piece(ranks(), hdf5::slab_of(points_in(block, grid_)),
                       fetched_nodes / stride / stride / stride, write_piece);
}

void write_solid_image(const FilePath& path, const ImagePoints& points, std::string_view case_text,
                       const Region& block,
                       const std::function<std::vector<std::int32_t>(const Region&)>& fetch,
                       const Communicator& ranks) {
  const Int3 copies = copies_for(points.count);
  replace_together(path, ranks, [&](const FilePath& draft) {
    File file(draft, File::Mode::create, ranks);
    hdf5::record_origin(file, case_text);
    declare_image(file, points);
    {
      hdf5::Dataset numbers =
          file.create_array(solid, type_of<std::int32_t>(), stored_shape(points.count));
      hdf5::for_each_piece(ranks, hdf5::slab_of(block), fetched_nodes, [&](const Slab& piece) {
        const Region part = hdf5::region_of(piece);
        numbers.write(stored_slab(part, points.count, copies),
                      with_copies(fetch(part), part.size, copies).data());
      });
    }
    file.close();
  });
}

}  // namespace seston
