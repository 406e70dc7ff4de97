#include "src/geometry/solids.hpp"

#include <fmt/format.h>

#include <tuple>

#include "src/geometry/wall_motion.hpp"

namespace seston {
namespace {

UnitCell domain_of(const Case& resolved, const Units& units) {
  return {resolved.fluid ? resolved.fluid->cells->as<double>() : *resolved.box.size / units.length,
          resolved.box.periodic, resolved.box.origin.value_or(Double3{}), units.length};
}

/// The periodic boxes that a block meets.
Region boxes_met(const UnitCell& domain, const Block& block) {
  Region boxes{{}, {1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    if (!domain.periodic[a]) continue;
    boxes.first[a] = int(std::floor(block.low[a] / domain.box[a]));
    boxes.size[a] = int(std::floor(block.high[a] / domain.box[a])) + 1 - boxes.first[a];
  }
  return boxes;
}

/// A block's part in one periodic box, moved into the real one. What is beyond a face lies on it.
Block part_in(const UnitCell& domain, Block block, const Int3& box) {
  for (int a = 0; a < 3; ++a) {
    for (double* side : {&block.low[a], &block.high[a]}) {
      *side = std::clamp(*side - box[a] * domain.box[a], 0.0, domain.box[a]);
    }
  }
  return block;
}

/// Points along x, and the walls that hold them.
struct Row {
  Double3 first;
  double step;
  std::span<WallNumber> walls;

  Double3 point(std::size_t n) const { return {first.x + double(n) * step, first.y, first.z}; }
  void claim(std::size_t n, Index wall) const { walls[n] = std::min(walls[n], WallNumber(wall)); }

  /// Calls `visit(first, end)` for the runs of points whose gap from a piece is at most `limit`.
  /// A point's gap also decides for all that are nearer to it than the surface is.
  void for_each_run(const PieceList& list, Index copy, double limit, const auto& visit) const {
    for (std::size_t n = 0; n < walls.size();) {
      const double excess = list.gap_from(copy, point(n), 0).distance - limit;
      const double alike = std::min(0.999 * std::abs(excess) / step, double(walls.size() - n - 1));
      const std::size_t end = n + 1 + std::size_t(alike);
      if (excess <= 0) visit(n, end);
      n = end;
    }
  }

  /// Whether the row's whole line passes a triangle by, as it does most whose bounds it meets.
  bool misses(const Triangle& triangle, const Double3& moved_by) const {
    const Double3 flat{0, 1, 1};
    const Triangle shadow{triangle.a * flat, triangle.b * flat, triangle.c * flat};
    return gap(shadow, (first - moved_by) * flat).distance > 2 * touching;
  }

  void mark_voxels(const VoxelImage& image, std::span<std::uint8_t> marks) const {
    const auto place = [&](int a, double x) {
      const VoxelAxis& axis = image.axes[a];
      return axis.index(axis.fold(axis.slice_at(x + nudge[a])));
    };
    const int y = place(1, first.y);
    const int z = place(2, first.z);
    for (std::size_t n = 0; n < marks.size(); ++n) {
      marks[n] = image.is_solid({place(0, point(n).x), y, z}) != image.is_inverted;
    }
  }
};

}  // namespace

Solids::Solids(const Case& resolved, const Units& units) : domain_(domain_of(resolved, units)) {
  std::vector<Block> bounds;
  for (const SolidSettings& solid : resolved.solids) add_solid(resolved, solid, units, bounds);
  for (int face = 0; face < 6; ++face) {
    if (!domain_.periodic[face / 2]) add_face(resolved, face, units, bounds);
  }
  tree_ = BoundsTree(bounds.size(), [&](Index n) { return bounds[n]; });
}

void Solids::add_solid(const Case& resolved, const SolidSettings& solid, const Units& units,
                       std::vector<Block>& bounds) {
  SolidParts made = make_parts(resolved, solid, domain_);
  const Index wall = walls_.size();
  walls_.push_back(
      {.name = solid.name,
       .motion = {.center = solid.pivot ? domain_.from_case(*solid.pivot) : made.center,
                  .velocity = solid.velocity / units.velocity(),
                  .angular_velocity = solid.angular_velocity * units.time}});
  require_motion_in_place(resolved, solid, walls_.back().motion, made, domain_);
  symmetries_.push_back(made.symmetry);
  for (const auto& [shape, extent] : made.parts) {
    if (add_piece({shape, wall, made.filling.is_hollow()}, extent, bounds)) continue;
    throw resolved.error("solids." + solid.name,
                         "it wraps around the periodic box thousands of times, or lies thousands "
                         "of boxes away; are its lengths in the case's units?");
  }
  if (made.filling.is_inverted || made.filling.mesh || made.filling.voxels) {
    filled_.emplace_back(wall, std::move(made.filling));
  }
}

void Solids::add_face(const Case& resolved, int face, const Units& units,
                      std::vector<Block>& bounds) {
  const int axis = face / 2;
  Block extent{{}, domain_.box};
  extent.low[axis] = extent.high[axis] = face % 2 * domain_.box[axis];
  Wall wall{
      .name = std::string(face_names[face]), .motion = {.center = middle(extent)}, .face = face};
  for (const FaceSettings& given : resolved.faces) {
    if (given.name != wall.name) continue;
    wall.motion.velocity = given.velocity.value_or(Double3{}) / units.velocity();
    if (given.pressure)
      wall.pressure = *given.pressure * units.length * units.length / units.force();
  }
  const HalfSpace beyond{extent.low, unit_vector(axis) * (face % 2 == 0 ? 1 : -1)};
  symmetries_.push_back({.along_axis = {axis != 0, axis != 1, axis != 2}});
  add_piece({beyond, Index(walls_.size()), false}, extent, bounds);
  walls_.push_back(wall);
}

bool Solids::add_piece(const Piece& piece, Block extent, std::vector<Block>& bounds) {
  constexpr double max_boxes = 4096;
  for (int a = 0; a < 3; ++a) {
    const double edge = domain_.box[a];
    if (symmetries_[piece.wall].along_axis[a]) {
      extent.low[a] = 0;
      extent.high[a] = std::nextafter(edge, 0.0);
    } else if (!domain_.periodic[a]) {
      if (extent.high[a] < -domain_.slack(a) || extent.low[a] > edge + domain_.slack(a))
        return true;
    } else if (!(std::max(-extent.low[a], extent.high[a]) < max_boxes * edge)) {
      return false;
    }
  }
  const Region boxes = boxes_met(domain_, extent);
  if (double(boxes.volume()) > max_boxes) return false;
  for_each_node(boxes, [&](const Int3& box) {
    copies_.push_back({Index(pieces_.size()), (-box).as<std::int16_t>()});
    bounds.push_back(part_in(domain_, extent, box));
  });
  pieces_.push_back(piece);
  return true;
}

std::vector<PieceCopy> Solids::copies_in(const Block& block) const {
  std::vector<PieceCopy> found;
  for_each_node(boxes_met(domain_, block), [&](const Int3& box) {
    tree_.for_each_in(part_in(domain_, block, box), [&](Index n) {
      const auto& [piece, turns] = copies_[n];
      const Symmetry& symmetry = symmetries_[pieces_[piece].wall];
      found.push_back({piece, symmetry.reduced(turns.as<int>() + box).as<std::int16_t>()});
    });
  });
  const auto key = [](const PieceCopy& copy) {
    return std::tuple(copy.piece, copy.turns.z, copy.turns.y, copy.turns.x);
  };
  std::ranges::sort(found, {}, key);
  const auto is_same = [&](const PieceCopy& a, const PieceCopy& b) { return key(a) == key(b); };
  found.erase(std::unique(found.begin(), found.end(), is_same), found.end());
  return found;
}

void Solids::fill_row(const Double3& first, double step, std::span<WallNumber> walls) const {
  const Row row{first, step, walls};
  const Double3 margin = all_axes(2 * touching);
  const auto copies = copies_in({first - margin, row.point(walls.size() - 1) + margin});
  const PieceList near = list(copies);
  std::ranges::fill(walls, no_wall);

  std::vector<std::uint8_t> inside;
  for (const auto& [wall, filling] : filled_) {
    inside.assign(walls.size(), 0);
    if (filling.mesh) filling.mesh->mark_inside(first, step, inside);
    if (filling.voxels) row.mark_voxels(filling.voxels->image, inside);
    for (Index copy = 0; copy < near.count && filling.is_hollow(); ++copy) {
      if (near.piece(copy).wall != wall) continue;
      row.for_each_run(near, copy, -touching, [&](std::size_t from, std::size_t end) {
        std::fill(inside.begin() + from, inside.begin() + end, 1);
      });
    }
    for (std::size_t n = 0; n < walls.size(); ++n) {
      row.claim(n, (inside[n] != 0) != filling.is_inverted ? wall : no_wall);
    }
  }
  for (Index copy = 0; copy < near.count; ++copy) {
    const Piece& piece = near.piece(copy);
    if (piece.is_hollow || std::holds_alternative<const VoxelImage*>(piece.shape)) continue;
    const auto* triangle = std::get_if<Triangle>(&piece.shape);
    if (triangle != nullptr && row.misses(*triangle, copies[copy].turns.as<double>() * domain_.box))
      continue;
    const bool is_face = walls_[piece.wall].face.has_value();
    row.for_each_run(near, copy, touching, [&](std::size_t from, std::size_t end) {
      if (is_face) std::fill(walls.begin() + from, walls.begin() + end, no_wall);
      for (std::size_t n = from; n < end; ++n) row.claim(n, piece.wall);
    });
  }
}

std::optional<int> Solids::solid_at(const Double3& point) const {
  WallNumber wall = no_wall;
  fill_row(point - domain_.whole_boxes(point), 1, {&wall, 1});
  return wall == no_wall ? std::nullopt : std::optional<int>(wall);
}

double Solids::clearance(const Double3& point, double reach) const {
  if (solid_at(point)) return 0;
  const Double3 inside = point - domain_.whole_boxes(point);
  double nearest = reach;
  const double range = std::min(reach, norm(domain_.box));
  const auto copies = copies_in(around(inside, all_axes(range)));
  list(copies).for_each_gap(inside, range, [&](Index /*wall*/, const Gap& found) {
    nearest = found.distance <= touching ? 0 : std::min(found.distance, nearest);
  });
  return nearest;
}

std::optional<int> Solids::wall_between(const Double3& from, const Double3& to) const {
  std::optional<int> met = solid_at(from);
  if (met) return met;
  const Double3 start = from - domain_.whole_boxes(from);
  const auto copies = copies_in(enclosing({start, start}, start + (to - from)));
  list(copies).for_each_meeting(
      start, to - from, [&](Index wall, double /*fraction*/) { met = met.value_or(int(wall)); });
  return met;
}

const Mesh* Solids::mesh_of(int wall) const {
  for (const auto& [number, filling] : filled_) {
    if (int(number) == wall) return filling.mesh.get();
  }
  return nullptr;
}

}  // namespace seston
