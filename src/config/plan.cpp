#include "src/config/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/fluid/node_store.hpp"
#include "kernels/particles/store.hpp"
#include "kernels/walls/wall_table.hpp"

namespace seston {
namespace {

/// Covers the rounding of distances and of cell boundaries.
constexpr double safety = 1.001;

/// The layers of halo that a stencil needs.
int stencil_layers(const Model& model) {
  return !model.is_coupled() ? 1 : model.fluid->stencil == 4 ? 3 : 2;
}

/// The fluid's slide is rounded to whole cells, and stands still during its step.
double rounding_of_slide(const Model& model) {
  return model.is_coupled() && model.shear_velocity ? 1 + std::abs(*model.shear_velocity) : 0;
}

double slack(const Model& model, double skin) {
  return rounding_of_slide(model) > 0 ? rounding_of_slide(model) + skin / 2 : 0;
}

/// Layers of halo along an exchanged axis.
int halo_depth(const Model& model, int axis) {
  const double beyond =
      (model.is_coupled() ? model.probe_reach() : 0) + (axis == 0 ? rounding_of_slide(model) : 0);
  return stencil_layers(model) + static_cast<int>(std::ceil(beyond));
}

/// Ghosts are needed for pairs, for bonds, and for their push on the halo's first layer.
double ghost_width(const Model& model, double skin) {
  const double pushing = model.fluid ? (model.fluid->stencil + 1 + skin + coupled_speed_limit) / 2 +
                                           0.01 + model.longest_dipole()
                                     : 0;
  return safety * std::max({model.pair_range > 0 ? model.pair_range + skin : 0,
                            model.bond_reach * model.group_span(), pushing});
}

double min_skin(const Model& model) {
  return 0.1 *
         (model.fluid ? std::min(model.interaction_length(), 1.0) : model.interaction_length());
}

/// The thinnest block that works, along an exchanged axis.
double thinnest_block(const Model& model, int axis) {
  const double layers = model.fluid ? halo_depth(model, axis) : 0;
  if (model.particle_count == 0) return layers;
  const double skin = min_skin(model);
  // A box must also be three cells of the neighbour search wide.
  return std::max({ghost_width(model, skin) + (axis == 0 ? slack(model, skin) : 0),
                   1.5 * safety * (model.pair_range + skin), layers});
}

RankGrid choose_grid(const Model& model, int rank_count, const Placement& placement) {
  constexpr int notional = RankGrid::notional_cells;
  const Int3 cells = model.fluid ? model.fluid->cells : Int3{notional, notional, notional};
  double thinnest = 0;
  Int3 most{};
  for (int a = 0; a < 3; ++a) {
    const double needed = thinnest_block(model, a);
    const double cells_needed = std::ceil(needed / model.box[a] * cells[a] - 1e-9);
    most[a] = std::max(static_cast<int>(cells[a] / cells_needed), 1);
    thinnest = std::max(thinnest, needed);
  }
  const bool is_sheared = model.shear_velocity.has_value();
  if (is_sheared && model.particle_count > 0 && most.y < 2) {
    const double needed =
        model.fluid ? std::ceil(thinnest_block(model, 1)) : thinnest_block(model, 1);
    throw InputError(
        fmt::format("the box is too low for [shear]: with these particles, box.size along y must "
                    "be at least {:.4g}",
                    2 * safety * needed * model.units.length));
  }
  const std::string limit = fmt::format(
      "blocks would be too thin: each must be at least {:.4g} wide, which allows up to {} x {} x "
      "{} ranks",
      (model.fluid ? std::ceil(thinnest) : thinnest) * model.units.length, most.x, most.y, most.z);

  const std::optional<Int3> shape =
      placement.grid ? placement.grid : best_shape(rank_count, model.box, most, is_sheared);
  if (!shape) {
    int fewer = int(std::min<std::int64_t>(rank_count, product(most)));
    while (!best_shape(fewer, model.box, most)) --fewer;
    throw InputError(fmt::format("too many ranks for the box: on {} ranks, {}. Use {} rank{}",
                                 rank_count, limit, fewer, fewer == 1 ? "" : "s"));
  }
  const std::string option = fmt::format("--grid {}x{}x{}", shape->x, shape->y, shape->z);
  if (std::min({shape->x, shape->y, shape->z}) < 1 || volume_of(shape->as<double>()) != rank_count)
    throw InputError(
        fmt::format("{} does not multiply to the number of ranks, {}", option, rank_count));
  for (int a = 0; a < 3; ++a) {
    if (std::max((*shape)[a], placement.self_exchange[a] ? 2 : 1) > most[a])
      throw InputError(
          fmt::format("too many ranks along {}: with {}, {}", "xyz"[a], option, limit));
  }
  return {cells, *shape, placement.self_exchange, model.periodic, is_sheared};
}

/// A wider skin makes longer lists and fewer rebuilds. Sparse and small systems want a wide one.
double preferred_skin(const Model& model, double particles_per_rank, bool on_gpu) {
  const double range = model.pair_range;
  if (range == 0) return 2 * model.interaction_length();
  const double density =
      double(model.particle_count) / volume_of(model.box) * range * range * range;
  if (!on_gpu) return range * (density > 0.5 ? 0.4 : 0.8);
  const double skin = range * (density > 0.5 ? 0.5 : 0.9);
  return particles_per_rank < 20000 ? 2 * skin : skin;
}

void plan_particles(Plan& plan, const Model& model, const Placement& placement, bool on_gpu) {
  const RankGrid& grid = plan.grid;
  const double rank_count = volume_of(grid.shape().as<double>());
  const double particles_per_rank = double(model.particle_count) / rank_count;

  double max_skin = model.window / 16;
  Double3 blocks{INFINITY, INFINITY, INFINITY};
  for (int a = 0; a < 3; ++a) {
    max_skin = std::min(max_skin, model.box[a] / 4);
    if (!grid.is_exchanged(a)) continue;
    const double block = model.box[a] * grid.smallest_block()[a] / grid.cells()[a];
    blocks[a] = block;
    max_skin = std::min({max_skin, block / 2, model.box[a] / (3 * safety) - model.pair_range});
  }
  if (model.fluid) {
    // A stencil must stay within the halo, or within one period of a box that wraps in place.
    double layers = grid.has_exchanges() ? stencil_layers(model) : 3.5;
    for (int a = 0; a < 3; ++a)
      if (model.periodic[a])
        layers = std::min(layers, model.box[a] - std::ceil(model.longest_dipole()) - 0.5);
    max_skin =
        std::min(max_skin, 2 * layers + 1 - model.fluid->stencil - coupled_speed_limit - 0.05);
  }
  const double wanted = placement.skin ? *placement.skin / model.units.length
                                       : preferred_skin(model, particles_per_rank, on_gpu);
  plan.skin = std::min(wanted, max_skin);
  const auto widest = [&] {
    return std::min({blocks.x - slack(model, plan.skin), blocks.y, blocks.z});
  };
  while (ghost_width(model, plan.skin) > widest() && plan.skin > min_skin(model))
    plan.skin = std::max(0.9 * plan.skin, min_skin(model));
  plan.ghost_width = ghost_width(model, plan.skin);
  plan.slack = slack(model, plan.skin);
  plan.widest_ghosts = widest();
  plan.may_skip_blocks = safety * model.speed_limit + plan.skin / 2 > plan.widest_ghosts;

  // Empty cells cost time and memory too, so a sparse system gets large ones.
  const double nodes_per_rank = model.fluid ? volume_of(model.box) / rank_count : 0;
  const double max_cells =
      std::max(4 * particles_per_rank + nodes_per_rank / 16, on_gpu ? 32768.0 : 4096.0);
  plan.cell_size = model.pair_range > 0 ? safety * (model.pair_range + plan.skin) : 0;
  const double coarse =
      std::min(std::cbrt(volume_of(model.box) / rank_count / max_cells), model.window / 8);
  plan.cell_size = std::max(plan.cell_size, coarse);
}

}  // namespace

CellGrid Plan::cell_grid(const Model& model, int rank) const {
  Bounds block = grid.bounds(rank);
  CellGrid cells{};
  for (int a = 0; a < 3; ++a) {
    const double ticks_per_length = model.space.ticks_per_length[a];
    cells.wraps[a] = !grid.is_exchanged(a) && model.periodic[a];
    block.low[a] = std::max<std::int64_t>(block.low[a], 0);
    block.high[a] = std::min(block.high[a], box_ticks);
    if (!grid.is_exchanged(a)) {
      cells.counts[a] = std::max(static_cast<int>(model.box[a] / cell_size), 1);
      cells.cells_per_tick[a] = cells.counts[a] / double(box_ticks);
      continue;
    }
    // With three cells across the box, no two copies of a ghost lie around one cell.
    const double size = std::min(cell_size, model.box[a] / 3) * ticks_per_length;
    const auto margin = static_cast<std::int64_t>(
        std::min(size, safety * (model.pair_range + skin) * ticks_per_length));
    cells.low[a] = block.low[a] - margin;
    cells.counts[a] = static_cast<int>(double(block.high[a] + margin - cells.low[a]) / size) + 1;
    cells.cells_per_tick[a] = 1 / size;
  }
  return cells;
}

Plan make_plan(const Model& model, int rank_count, const Placement& placement, bool on_gpu) {
  Plan plan{choose_grid(model, rank_count, placement)};
  for (int a = 0; a < 3; ++a)
    plan.fluid_halo[a] = plan.grid.is_exchanged(a) ? halo_depth(model, a) : 0;
  if (model.particle_count > 0) plan_particles(plan, model, placement, on_gpu);
  return plan;
}

namespace {

double nodes_per_rank(const Model& model, const Plan& plan) {
  if (!model.fluid) return 0;
  return double(
      Lattice(model.fluid->cells, {{}, plan.grid.largest_block()}, plan.fluid_halo).stored_count());
}

double particles_per_rank(const Model& model, const Plan& plan) {
  double share = 1;
  for (int a = 0; a < 3; ++a)
    share *= plan.grid.is_exchanged(a)
                 ? 1.0 / plan.grid.shape()[a] + 2 * plan.ghost_width / model.box[a]
                 : 1;
  return share * double(model.particle_count);
}

}  // namespace

double bytes_per_rank(const Model& model, const Plan& plan) {
  const double particle_bytes =
      260 + (model.has_directors() ? 70 : 0) + 50 * model.group_span() * (model.group_span() - 1);
  const double neighbours = double(model.particle_count) / volume_of(model.box) * 4.19 *
                            std::pow(model.pair_range > 0 ? model.pair_range + plan.skin : 0, 3);
  const double node_bytes = model.fluid ? 2.0 * double(model.fluid->layout().bytes()) + 4 : 0;
  return nodes_per_rank(model, plan) * node_bytes +
         particles_per_rank(model, plan) * (particle_bytes + sizeof(Index) * neighbours);
}

void check_memory(const Model& model, const Plan& plan, const MemoryLimit& available) {
  const double needed = bytes_per_rank(model, plan);
  const double too_many = std::max(nodes_per_rank(model, plan) / std::numeric_limits<Index>::max(),
                                   particles_per_rank(model, plan) / max_rank_particles);
  const double excess = std::max(needed / double(available.bytes), too_many);
  if (excess <= 1) return;
  const std::string problem =
      needed > double(available.bytes)
          ? fmt::format("it needs {:.3g} GB a rank, and {} allows {:.3g} GB", needed / 1e9,
                        available.source, double(available.bytes) / 1e9)
          : "a rank can hold at most 2^32 nodes and 2^30 particles";
  throw InputError(
      fmt::format("the case is too large for memory: {}. Make box.size or the particle counts "
                  "smaller, ask for more memory, or use {:.0f} times as many GPUs or hosts",
                  problem, std::ceil(excess)));
}

}  // namespace seston
