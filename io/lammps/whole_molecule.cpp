#include "io/lammps/whole_molecule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace seston::lammps {
namespace {

using Points = std::vector<Double3>;

/// The shifts that bring all points within half an edge of each other, if there are any.
std::optional<std::vector<Int3>> compact_shifts(const Points& points, const MoleculeBox& box) {
  std::vector<Int3> shifts;
  Double3 low{};
  Double3 high{};
  for (const Double3& point : points) {
    shifts.push_back(nearest_image_shift(point - points[0], box.size, box.periodic));
    const Double3 arm = point - points[0] + shifts.back().as<double>() * box.size;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], arm[axis]);
      high[axis] = std::max(high[axis], arm[axis]);
      if (box.periodic[axis] && high[axis] - low[axis] >= box.size[axis] / 2) return std::nullopt;
    }
  }
  return shifts;
}

/// One point of each occupied cell, on a grid that is coarse enough to bound the work on a tree.
struct Sample {
  Points points;
  std::vector<std::size_t> cell_of;  ///< For each of the original points, an index into `points`.
};

Sample sample_of(const Points& points, const Double3& size) {
  constexpr std::size_t max_points = 4096;
  using Triple = std::array<double, 3>;
  double width = std::min({size.x, size.y, size.z}) * (points.size() > max_points ? 1e-3 : 1e-6);
  const auto cell_at = [&](const Double3& point) {
    const auto [x, y, z] = point / width;
    return Triple{std::floor(x), std::floor(y), std::floor(z)};
  };
  std::map<Triple, Triple> lowest;
  for (auto point = points.begin(); point != points.end();) {
    const Triple own{point->x, point->y, point->z};
    Triple& held = lowest.try_emplace(cell_at(*point++), own).first->second;
    held = std::min(held, own);
    if (lowest.size() <= max_points) continue;
    width *= 1.5;
    lowest.clear();
    point = points.begin();
  }

  Sample sample;
  std::map<Triple, std::size_t> numbers;
  for (const auto& [cell, point] : lowest) {
    numbers[cell] = sample.points.size();
    sample.points.push_back({point[0], point[1], point[2]});
  }
  for (const Double3& point : points) sample.cell_of.push_back(numbers.at(cell_at(point)));
  return sample;
}

struct SpanningTree {
  std::vector<Int3> shifts;  ///< They put each point beside its parent.
  double longest_edge = 0;
};

/// By Prim's algorithm.
SpanningTree spanning_tree(const Points& points, const Double3& size, Vec3<bool> periodic) {
  struct Candidate {
    std::size_t point;
    double distance_squared = INFINITY;
  };
  std::vector<Candidate> outside;
  for (std::size_t point = 1; point < points.size(); ++point) outside.push_back({point});

  SpanningTree tree{std::vector<Int3>(points.size())};
  for (std::size_t last = 0; !outside.empty();) {
    for (Candidate& candidate : outside) {
      const Double3 direct = points[candidate.point] - points[last];
      const Int3 shift = nearest_image_shift(direct, size, periodic);
      const Double3 edge = direct + shift.as<double>() * size;
      if (dot(edge, edge) >= candidate.distance_squared) continue;
      candidate.distance_squared = dot(edge, edge);
      tree.shifts[candidate.point] = tree.shifts[last] + shift;
    }
    const auto nearest = std::ranges::min_element(outside, {}, &Candidate::distance_squared);
    tree.longest_edge = std::max(tree.longest_edge, std::sqrt(nearest->distance_squared));
    last = nearest->point;
    outside.erase(nearest);
  }
  return tree;
}

std::vector<Int3> joining_shifts(const Points& points, const MoleculeBox& box) {
  std::vector<Int3> shifts(points.size());
  const auto compact = compact_shifts(points, box);
  if (compact && (!box.trusts_flags || *compact == shifts)) return *compact;

  const Sample sample = sample_of(points, box.size);
  const SpanningTree joined = spanning_tree(sample.points, box.size, box.periodic);
  const SpanningTree given = spanning_tree(sample.points, box.size, {});
  constexpr double rounding = 1.001;  // of a file's positions
  if (given.longest_edge <= (box.trusts_flags ? 3 : rounding) * joined.longest_edge) return shifts;
  for (std::size_t k = 0; k < points.size(); ++k)
    shifts[k] = joined.shifts[sample.cell_of[k]] - joined.shifts[sample.cell_of[0]];
  return shifts;
}

}  // namespace

Int3 nearest_image_shift(const Double3& separation, const Double3& size, Vec3<bool> periodic) {
  Int3 shift{};
  for (int axis = 0; axis < 3; ++axis)
    if (periodic[axis]) shift[axis] = -static_cast<int>(std::round(separation[axis] / size[axis]));
  return shift;
}

bool make_whole(std::span<Atom> molecule, const MoleculeBox& box) {
  Points points;
  for (const Atom& atom : molecule) points.push_back(atom.unwrapped(box.size));
  const std::vector<Int3> shifts = joining_shifts(points, box);
  for (std::size_t k = 0; k < molecule.size(); ++k) molecule[k].image += shifts[k];
  return std::ranges::any_of(shifts, [](const Int3& shift) { return shift != Int3{}; });
}

std::vector<std::span<Atom>> group_by_molecule(std::vector<Atom>& atoms) {
  std::ranges::sort(atoms, {}, [](const Atom& atom) { return std::pair(atom.molecule, atom.id); });
  std::vector<std::span<Atom>> molecules;
  for (auto first = atoms.begin(); first != atoms.end();) {
    const auto end =
        std::ranges::upper_bound(first, atoms.end(), first->molecule, {}, &Atom::molecule);
    if (first->molecule != 0) molecules.emplace_back(first, end);
    first = end;
  }
  return molecules;
}

}  // namespace seston::lammps
