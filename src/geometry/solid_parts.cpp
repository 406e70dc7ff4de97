#include "src/geometry/solid_parts.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/geometry/stl_file.hpp"
#include "src/geometry/mesh_surface.hpp"
#include "src/geometry/sphere_pack.hpp"

namespace seston {
namespace {

/// The axis that a unit vector runs along, or -1.
int axis_along(const Double3& vector) {
  for (int a = 0; a < 3; ++a) {
    if (std::abs(vector[a]) == 1) return a;
  }
  return -1;
}

/// A cube behind a plane, which covers all of the box that the plane does.
TriangleMesh cube_behind(const HalfSpace& plane, const Double3& box) {
  const double size = 2 * norm(box);
  const double depth = std::clamp(gap(plane, box / 2).distance, -size / 2, size / 2);
  const Double3 foot = box / 2 - plane.normal * depth;
  const Double3 u =
      direction(cross(plane.normal, unit_vector(std::abs(plane.normal.x) < 0.5 ? 0 : 1)));
  const Double3 v = cross(plane.normal, u);
  TriangleMesh cube;
  for_each_node({{}, {2, 2, 2}}, [&](const Int3& corner) {
    cube.vertices.push_back(
        foot + (u * (corner.x - 0.5) + v * (corner.y - 0.5) - plane.normal * corner.z) * size);
  });
  for (const Index bit : {1U, 2U, 4U}) {
    const Index next = bit * 2 % 7;
    const Index last = next * 2 % 7;
    for (const Index base : {0U, bit}) {
      for (const Index side : {next, last})
        cube.triangles.push_back({base, base + side, base + next + last});
    }
  }
  return cube;
}

VoxelAxis voxel_axis(const UnitCell& domain, int a, double origin, double edge, int layers) {
  VoxelAxis axis{.origin = origin,
                 .edge = edge,
                 .start = domain.start(a, origin, origin + layers * edge),
                 .period = domain.box[a],
                 .is_periodic = domain.periodic[a],
                 .layers = layers,
                 .held = layers};
  const double slack = std::min(domain.slack(a), edge / 4);
  const auto layer_at = [&](double x) {
    return int(std::clamp<double>(std::floor((x - origin) / edge), -1, layers));
  };
  axis.first_layer = layer_at(axis.start + slack);
  axis.slices = std::max(layer_at(axis.start + axis.period - slack) - axis.first_layer, 0) + 1;
  return axis;
}

class PartMaker {
 public:
  PartMaker(const Case& settings, const SolidSettings& solid, const UnitCell& domain)
      : settings_(settings), name_(solid.name), domain_(domain) {
    made.filling.is_inverted = solid.invert;
    made.center = domain.box / 2;
    std::visit([this](const auto& shape) { add(shape); }, solid.shape);
  }

  SolidParts made;

 private:
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    throw settings_.error(fmt::format("solids.{}.{}", name_, key), problem);
  }

  auto naming(std::string_view key, const auto& work) const {
    try {
      return work();
    } catch (const InputError& problem) {
      fail(key, problem.what());
    }
  }

  /// Fits the extent of a straight shape to the box, and says whether any of it is left.
  bool fit(int a, double& low, double& high) {
    const double slack = domain_.slack(a);
    const double start = domain_.start(a, low, high);
    const double end = start + domain_.box[a];
    const bool is_spanned = domain_.is_spanned(a, low, high);
    const bool reaches_low = low <= start + slack;
    const bool reaches_high = high >= end - slack;
    if ((is_spanned || !domain_.periodic[a]) && (high < start - slack || low > end + slack))
      return false;
    if (is_spanned && !(reaches_low && reaches_high)) {
      // Something stays of one that only touches a face, on its own side of that.
      low = std::clamp(low, start, end - 10 * touching);
      high = std::clamp(high, start + 10 * touching, end);
    } else if (is_spanned || !domain_.periodic[a]) {
      if (reaches_low) low = -infinity;
      if (reaches_high) high = infinity;
      made.symmetry.along_axis[a] = reaches_low && reaches_high;
    }
    return true;
  }

  void add_block(Block block) {
    for (int a = 0; a < 3; ++a) {
      if (!fit(a, block.low[a], block.high[a])) return;
    }
    made.parts.push_back({block, block});
  }

  void add_everywhere(const Shape& shape) {
    made.parts.push_back({shape, {{}, domain_.box}});
    made.symmetry.along_axis = {true, true, true};
  }

  void add_ball(const Double3& center, double radius) {
    made.parts.push_back({Ball{center, radius}, around(center, all_axes(radius))});
  }

  void add_mesh(TriangleMesh surface) {
    made.filling.mesh = std::make_unique<Mesh>(std::move(surface), domain_);
    const std::vector<Triangle> triangles = surface_in_box(*made.filling.mesh, domain_);
    made.parts.reserve(triangles.size());
    for (const Triangle& triangle : triangles)
      made.parts.push_back({triangle, bounds_of(triangle)});
  }

  void add(const PlaneShape& shape) {
    made.center = domain_.from_case(shape.point);
    const bool is_inverted = std::exchange(made.filling.is_inverted, false);
    const HalfSpace plane{made.center, direction(is_inverted ? -shape.normal : shape.normal)};
    const int a = axis_along(plane.normal);
    if (plane.normal * domain_.periodic.as<double>() == Double3{}) {
      add_everywhere(plane);
    } else if (a >= 0) {
      Block slab = around({}, all_axes(infinity));
      (plane.normal[a] > 0 ? slab.high : slab.low)[a] = plane.point[a];
      add_block(slab);
    } else {
      add_mesh(cube_behind(plane, domain_.box));
    }
  }

  void add(const SphereShape& shape) {
    made.center = domain_.from_case(shape.center);
    add_ball(made.center, shape.radius / domain_.unit_length);
  }

  void add(const SpheresShape& shape) {
    const double radius = shape.radius / domain_.unit_length;
    if (settings_.fluid && radius < 0.5 - touching) {
      fail("radius",
           fmt::format("{} is under half of the spacing, {:g}, so spheres would vanish between "
                       "the nodes; refine the lattice",
                       shape.radius, domain_.unit_length));
    }
    if (shape.centers) {
      for (const Double3& center : *shape.centers) add_ball(domain_.from_case(center), radius);
      return;
    }
    const double outside = made.filling.is_inverted ? 1 - *shape.porosity : *shape.porosity;
    const auto draw = [&] { return random_centers(domain_, radius, outside, shape.seed); };
    for (const Double3& center : naming("porosity", draw)) add_ball(center, radius);
  }

  /// Ends a slanting cylinder well beyond the closed faces that it passes, if it passes any.
  void end_beyond_faces(Rod& rod) const {
    for (int a = 0; a < 3; ++a) {
      if (domain_.periodic[a] || rod.axis[a] == 0) continue;
      const double to_middle = (domain_.box[a] / 2 - rod.center[a]) / rod.axis[a];
      const double half = (domain_.box[a] / 2 + rod.radius) / std::abs(rod.axis[a]) + rod.radius;
      rod.low = std::max(rod.low, to_middle - half);
      rod.high = std::min(rod.high, to_middle + half);
    }
  }

  /// The fewest boxes after which a line through periodic axes is back where it began.
  Int3 repeat_along(const Double3& axis) const {
    constexpr int max_boxes = 8;
    const Double3 rate = axis * Double3{1 / domain_.box.x, 1 / domain_.box.y, 1 / domain_.box.z};
    const double fastest = std::max({std::abs(rate.x), std::abs(rate.y), std::abs(rate.z)});
    for (int boxes = 1; boxes <= max_boxes; ++boxes) {
      const Double3 turns = rate * (boxes / fastest);
      const Double3 whole{std::round(turns.x), std::round(turns.y), std::round(turns.z)};
      if (norm(turns - whole) < 1e-3) return whole.as<int>();
    }
    fail("axis", fmt::format("an endless cylinder in this direction does not meet itself within {} "
                             "periodic boxes. Aim it along an edge or a diagonal of the box, give "
                             "it a length, or close an axis that it runs along",
                             max_boxes));
  }

  void add(const CylinderShape& shape) {
    made.center = domain_.from_case(shape.center);
    const double half = shape.length.value_or(infinity) / 2 / domain_.unit_length;
    Rod rod{.center = made.center,
            .axis = direction(shape.axis),
            .radius = shape.radius / domain_.unit_length,
            .low = -half,
            .high = half};
    if (const int a = axis_along(rod.axis); a >= 0) {
      Block bounds = around(rod.center, all_axes(rod.radius));
      bounds.low[a] = rod.center[a] - half;
      bounds.high[a] = rod.center[a] + half;
      if (!fit(a, bounds.low[a], bounds.high[a])) return;
      rod.center[a] = 0;
      made.parts.push_back({Rod{.center = rod.center,
                                .axis = unit_vector(a),
                                .radius = rod.radius,
                                .low = bounds.low[a],
                                .high = bounds.high[a]},
                            bounds});
      return;
    }
    end_beyond_faces(rod);
    if (rod.low > rod.high) return;
    Block line{rod.center, rod.center};
    if (rod.high == infinity) {
      made.symmetry.repeat = repeat_along(rod.axis);
      const Double3 period = made.symmetry.repeat.as<double>() * domain_.box;
      rod.axis = direction(period);
      line = enclosing(line, rod.center + period);
    } else {
      const Double3 first = rod.center + rod.axis * rod.low;
      line = enclosing({first, first}, rod.center + rod.axis * rod.high);
    }
    made.parts.push_back(
        {rod, {line.low - all_axes(rod.radius), line.high + all_axes(rod.radius)}});
  }

  void add(const BoxShape& shape) {
    const Block block{domain_.from_case(shape.low), domain_.from_case(shape.high)};
    made.center = middle(block);
    add_block(block);
  }

  void add(const StlShape& shape) {
    TriangleMesh surface = naming("file", [&] { return read_stl(shape.file); });
    for (Double3& vertex : surface.vertices) {
      vertex = domain_.from_case(vertex * shape.scale + shape.translate);
      if (!(norm(vertex) < 1e30)) fail("scale", "puts the mesh out of all proportion to the box");
    }
    add_mesh(std::move(surface));
    made.center = middle(made.filling.mesh->bounds());
    if (made.filling.is_inverted && made.filling.mesh->has_overlapping_shells()) {
      fail("file",
           fmt::format("{} holds bodies that overlap, whose inner surfaces would divide the "
                       "fluid; unite them in a mesh editor",
                       shape.file.string()));
    }
  }

  void add(const VoxelShape& shape) {
    made.filling.voxels = naming("file", [&] { return std::make_unique<MappedImage>(shape); });
    VoxelImage& image = made.filling.voxels->image;
    image = {{},
             made.filling.voxels->file.voxels(),
             std::uint8_t(shape.solid_value),
             made.filling.is_inverted};
    const Double3 origin = shape.origin ? domain_.from_case(*shape.origin) : Double3{};
    for (int a = 0; a < 3; ++a) {
      const int layers = shape.dimensions[a];
      const double edge =
          shape.voxel_size ? *shape.voxel_size / domain_.unit_length : domain_.box[a] / layers;
      if (std::abs(origin[a]) > 1000 * domain_.box[a]) fail("origin", "is over 1000 boxes away");
      image.axes[a] = voxel_axis(domain_, a, origin[a], edge, layers);
      made.center[a] = origin[a] + layers * edge / 2;
    }
    add_everywhere(&image);
  }

  const Case& settings_;
  std::string name_;
  const UnitCell& domain_;
};

}  // namespace

Int3 Symmetry::reduced(Int3 turns) const {
  for (int a = 0; a < 3; ++a) {
    if (along_axis[a]) turns[a] = 0;
  }
  for (int a = 0; a < 3; ++a) {
    if (repeat[a] != 0) return turns - repeat * int(std::floor(double(turns[a]) / repeat[a]));
  }
  return turns;
}

Double3 direction(const Double3& vector) {
  Double3 scaled = vector / std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
  for (int a = 0; a < 3; ++a) {
    if (std::abs(scaled[a]) < 1e-7) scaled[a] = 0;  // Such as the cosine of a right angle.
  }
  return scaled / norm(scaled);
}

SolidParts make_parts(const Case& settings, const SolidSettings& solid, const UnitCell& domain) {
  return std::move(PartMaker(settings, solid, domain).made);
}

}  // namespace seston
