#include "src/geometry/survey.hpp"

#include <fmt/format.h>

#include <mutex>
#include <numeric>

#include "decomposition/communicator.hpp"
#include "io/case/case_file.hpp"
#include "io/case/validate_walls.hpp"
#include "io/results/fields_file.hpp"
#include "kernels/core/threads.hpp"
#include "src/geometry/lost_bodies.hpp"

namespace seston {
namespace {

/// This rank's planes of a grid.
Region share_of(const Int3& grid, const Communicator& ranks) {
  const ItemRange planes = ranks.own_range(grid.z);
  return {{0, 0, planes.first}, {grid.x, grid.y, planes.size}};
}

/// Points at the middles of cells that fill the box.
struct Sampling {
  Int3 count;
  Double3 spacing;
  bool is_scattered = false;  ///< Each row is moved within its cells, out of step with any surface.

  /// The fluid's cells, divided further if that gives no more than about `points`.
  Sampling(const Case& resolved, const UnitCell& domain, double points) {
    const Double3& box = domain.box;
    double density = std::cbrt(points / volume_of(box));
    if (resolved.fluid) density = std::max(std::floor(density), 1.0);
    for (int a = 0; a < 3; ++a) {
      count[a] = int(std::clamp(std::round(box[a] * density), 1.0, 1e9));
      spacing[a] = box[a] / count[a];
    }
  }

  /// Multiples of irrational numbers spread evenly, along y as well as along z.
  Double3 offset_of(const Int3& row) const {
    if (!is_scattered) return all_axes(0.5);
    const auto spread = [&](double for_y, double for_z) {
      return 0.005 + 0.99 * std::fmod(std::sqrt(for_y) * row.y + std::sqrt(for_z) * row.z, 1);
    };
    return {spread(2, 3), spread(5, 7), spread(11, 13)};
  }

  /// Calls `visit(number, walls)` for each row of some points, on all threads.
  void for_each_row(const Solids& solids, const Region& points, const auto& visit) const {
    cpu::parallel_for(std::size_t(points.size.y) * points.size.z, 16, [&](Index first, Index end) {
      std::vector<WallNumber> walls(points.size.x);
      for (Index row = first; row < end; ++row) {
        const Int3 start =
            points.first + Int3{0, int(row % points.size.y), int(row / points.size.y)};
        solids.fill_row((start.as<double>() + offset_of(start)) * spacing, spacing.x, walls);
        visit(row, walls);
      }
    });
  }
};

std::vector<WallTally> tally_lattice(const Solids& solids, const Int3& cells,
                                     const Communicator& ranks) {
  std::vector<WallTally> tallies(solids.walls().size());
  for (const Region& slab : slabs_of(share_of(cells, ranks))) {
    const WallMap map = build_wall_map(solids, slab);
    for (std::size_t wall = 0; wall < tallies.size(); ++wall) tallies[wall] += map.tallies[wall];
  }
  return sum_tallies(tallies, ranks);
}

std::int64_t fluid_nodes(const Case& resolved, const std::vector<WallTally>& tallies) {
  std::int64_t nodes = product(*resolved.fluid->cells);
  for (const WallTally& tally : tallies) nodes -= tally.solid_nodes;
  return nodes;
}

std::string text_of(const UnitCell& domain, const Block& block) {
  const auto corner = [&](const Double3& point) {
    const auto [x, y, z] = domain.to_case(point);
    return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", x, y, z);
  };
  return fmt::format("{} to {}", corner(block.low), corner(block.high));
}

/// Where a mesh lies, as its file's units and origin are easily mistaken.
std::string describe_location(const Case& resolved, const Solids& solids, std::size_t solid) {
  if (!std::holds_alternative<StlShape>(resolved.solids[solid].shape)) return "";
  return "; the mesh spans " + text_of(solids.domain(), solids.mesh_of(int(solid))->bounds());
}

void check_openings(const Case& resolved, const Solids& solids,
                    const std::vector<WallTally>& tallies) {
  double net = 0;
  double gross = 0;
  bool has_outlet = false;
  std::string inlet;
  for (std::size_t n = 0; n < tallies.size(); ++n) {
    const Wall& wall = solids.walls()[n];
    if (!wall.is_open()) continue;
    if (tallies[n].blocked_links == 0) {
      throw resolved.error("faces." + wall.name,
                           "solids cover all of this face, so no fluid can pass it; a pipe must "
                           "reach the face or go beyond it");
    }
    const int axis = *wall.face / 2;
    const double inflow = -wall.motion.velocity[axis] * double(tallies[n].sixfold_area[axis]);
    net += inflow;
    gross += std::abs(inflow);
    has_outlet |= wall.pressure.has_value();
    inlet = wall.name;
  }
  if (!has_outlet && std::abs(net) > 1e-9 * gross) throw unbalanced_inflow(resolved, inlet, net);
}

}  // namespace

std::vector<WallTally> sum_tallies(std::vector<WallTally> tallies, const Communicator& ranks) {
  const int numbers = int(tallies.size() * (sizeof(WallTally) / sizeof(std::int64_t)));
  MPI_Allreduce(MPI_IN_PLACE, tallies.data(), numbers, MPI_INT64_T, MPI_SUM, ranks.handle());
  return tallies;
}

void check_tallies(const Case& resolved, const Solids& solids,
                   const std::vector<WallTally>& tallies) {
  const auto refusal = [&](std::size_t solid, std::string_view problem) {
    return resolved.error("solids." + resolved.solids[solid].name,
                          fmt::format("{}. The box spans {}{}", problem,
                                      text_of(solids.domain(), {{}, solids.domain().box}),
                                      describe_location(resolved, solids, solid)));
  };
  if (fluid_nodes(resolved, tallies) == 0) {
    throw refusal(std::ranges::max_element(tallies, {}, &WallTally::solid_nodes) - tallies.begin(),
                  "no node of the fluid is left; check the solid's place and size, and invert");
  }
  for (std::size_t solid = 0; solid < resolved.solids.size(); ++solid) {
    if (tallies[solid].solid_nodes > 0 || tallies[solid].blocked_links > 0) continue;
    throw refusal(solid,
                  "the fluid would not notice this solid: it lies outside the box, inside an "
                  "earlier solid, or between the nodes. Move it, or refine the lattice");
  }
  check_openings(resolved, solids, tallies);
}

std::vector<double> volume_fractions(const Case& resolved, const Solids& solids, double points,
                                     const Communicator& ranks) {
  Sampling sampling(resolved, solids.domain(), points);
  sampling.is_scattered = true;
  std::vector<WallTally> tallies(solids.walls().size());
  std::mutex adding;
  sampling.for_each_row(solids, share_of(sampling.count, ranks),
                        [&](Index /*row*/, const auto& walls) {
                          const std::scoped_lock lock(adding);
                          for (const WallNumber wall : walls) {
                            if (wall != no_wall) ++tallies[wall].solid_nodes;
                          }
                        });
  std::vector<double> fractions;
  for (const WallTally& tally : sum_tallies(tallies, ranks)) {
    fractions.push_back(double(tally.solid_nodes) / double(product(sampling.count)));
  }
  return fractions;
}

std::string survey_geometry(const Case& resolved, const Solids& solids, const Communicator& ranks) {
  if (resolved.solids.empty()) return "";
  std::vector<WallTally> tallies;
  if (resolved.fluid) {
    tallies = tally_lattice(solids, *resolved.fluid->cells, ranks);
    check_tallies(resolved, solids, tallies);
  }
  const std::vector<double> fractions = volume_fractions(resolved, solids, 1 << 24, ranks);
  const double porosity = 1 - std::accumulate(fractions.begin(), fractions.end(), 0.0);
  std::string text = fmt::format("{:<11}porosity {:.5g}", "geometry", porosity);
  if (resolved.fluid) {
    const std::int64_t nodes = fluid_nodes(resolved, tallies);
    text += fmt::format("; on the lattice {:.5g}, with {} fluid nodes",
                        double(nodes) / double(product(*resolved.fluid->cells)), nodes);
  }
  const auto [x, y, z] = *resolved.box.size;
  for (std::size_t solid = 0; solid < resolved.solids.size(); ++solid) {
    text += fmt::format("\n{:11}solid {}: volume {:.5g}", "", resolved.solids[solid].name,
                        fractions[solid] * x * y * z);
    if (resolved.solids[solid].invert)
      text += fmt::format(" around {:.5g}", (1 - fractions[solid]) * x * y * z);
    if (resolved.fluid) {
      text += fmt::format(", {} nodes, {} links", tallies[solid].solid_nodes,
                          tallies[solid].blocked_links);
    }
    text += describe_location(resolved, solids, solid);
  }
  return text + '\n' + lost_body_warnings(resolved, solids);
}

void write_geometry(const std::filesystem::path& path, const Case& resolved, const Solids& solids,
                    const Communicator& ranks) {
  const Sampling sampling(resolved, solids.domain(), resolved.fluid ? 1 : 1 << 21);
  const Double3 spacing = sampling.spacing * solids.domain().unit_length;
  const auto numbers_in = [&](const Region& points) {
    std::vector<std::int32_t> numbers(points.volume());
    if (numbers.empty()) return numbers;
    sampling.for_each_row(solids, points, [&](Index row, const auto& walls) {
      std::ranges::transform(walls, &numbers[row * walls.size()],
                             [](WallNumber wall) { return wall == no_wall ? 0 : wall + 1; });
    });
    return numbers;
  };
  write_solid_image(path, {sampling.count, solids.domain().case_origin + spacing / 2, spacing},
                    to_toml(resolved), share_of(sampling.count, ranks), numbers_in, ranks);
}

}  // namespace seston
