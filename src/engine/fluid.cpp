#include "src/engine/fluid.hpp"

#include <limits>

#include "kernels/fluid/draw.hpp"
#include "kernels/fluid/totals.hpp"
#include "kernels/fluid/wall_links.hpp"
#include "kernels/launch.hpp"
#include "src/engine/make_update.hpp"

namespace seston {

template <class Work>
void Fluid::with_update(const Step& step, const Work& work) const {
  with_format(nodes_.precision(), [&]<class Format>(Format) {
    const auto with = [&]<bool Thermal, bool Kinetic>(std::bool_constant<Thermal>,
                                                      std::bool_constant<Kinetic>) {
      work(make_update<Format, Thermal, Kinetic>(model_, nodes_, next_nodes_, step, wall_words()));
    };
    const auto with_collision = [&](auto thermal) {
      nodes_.layout().has_kinetic ? with(thermal, std::true_type{})
                                  : with(thermal, std::false_type{});
    };
    model_.kT > 0 ? with_collision(std::true_type{}) : with_collision(std::false_type{});
  });
}

Fluid::Fluid(const Model& model, const Plan& plan, const Neighbourhood& around, const Step& trial)
    : model_(model),
      around_(around),
      nodes_(around.device,
             {model.fluid->cells, plan.grid.block(around.ranks.rank()), plan.fluid_halo},
             model.fluid->layout()),
      next_nodes_(around.device, lattice(), model.fluid->layout()),
      halo_(around, lattice(), model.fluid->layout()),
      fluid_node_count_(double(product(model.fluid->cells))) {
  // A copy within the device is over too soon for anything to overlap it.
  const auto [shell, core] = around.routes.are_local()
                                 ? ShellAndCore{{}, {{}, lattice().block.size}}
                                 : split_block(lattice());
  if (model.solids) {
    walls_.emplace(model, lattice(), core, around.device);
    std::int64_t solid_nodes = 0;
    for (const WallTally& tally : walls_->tallies()) solid_nodes += tally.solid_nodes;
    fluid_node_count_ -= double(around.ranks.sum(solid_nodes));
  }
  shell_ = tune(shell, trial);
  if (core.volume() > 0) core_ = tune({core}, trial);
}

std::vector<Columns> Fluid::tune(const std::vector<Region>& regions, const Step& trial) const {
  Device& device = around_.device;
  const auto begin = device.make_marker(true);
  const auto end = device.make_marker(true);
  std::vector<std::pair<Region, bool>> parts;
  for (const Region& region : regions) {
    if (walls_) {
      std::ranges::copy(walls_->set_walls_apart(region), std::back_inserter(parts));
    } else {
      parts.emplace_back(region, false);
    }
  }
  std::vector<Columns> fastest;
  with_update(trial, [&]<class Update>(const Update& step) {
    for (const auto& [region, has_walls] : parts) {
      const std::vector<Columns> choices = fluid_columns<Update>(device, region, has_walls);
      Columns& best = fastest.emplace_back(choices.front());
      double least = std::numeric_limits<double>::infinity();
      const int rounds = choices.size() == 1 ? 0 : region.volume() > 200'000'000 ? 1 : 3;
      const int launches = region.volume() > 4'000'000 ? 1 : 4;
      for (std::size_t k = 0; k < rounds * choices.size(); ++k) {
        const Columns& choice = choices[k % choices.size()];
        begin->place(Lane::compute);
        for (int launch = 0; launch < launches; ++launch) update_fluid(device, choice, step);
        end->place(Lane::compute);
        end->wait();
        const double seconds = end->seconds_since(*begin);
        if (seconds < least) best = choice;
        least = std::min(least, seconds);
      }
    }
  });
  return fastest;
}

void Fluid::update(Part part, const Step& step) const {
  with_update(step, [&](const auto& update) {
    for (const Columns& columns : part == Part::interior ? core_ : shell_)
      update_fluid(around_.device, columns, update);
  });
  if (walls_) walls_->drive(part, nodes_, next_nodes_, step);
}

void Fluid::advance(const Step& step) {
  receive_halo();
  if (step.shear.is_on) boost_halo(step.shear);
  if (!shell_.empty()) {
    const Phase phase(around_.device, "fluid, outer layers");
    update(Part::boundary, step);
    halo_.start(next_nodes_);
  }
  const Phase phase(around_.device, "fluid");
  update(Part::interior, step);
  if (step.walls.loads != nullptr) walls_->weigh(nodes_, next_nodes_, step);
  std::swap(nodes_, next_nodes_);
  if (shell_.empty()) send_halo();
}

void Fluid::boost_halo(const Shear& shear) {
  const Lattice& own = lattice();
  const Int3 rim{std::min(own.halo.x, 1), 0, std::min(own.halo.z, 1)};
  for (const int y : {-1, own.block.size.y}) {
    const int side = own.side(own.block.first.y + y);
    if (side == 0) continue;
    const Region layer{{-rim.x, y, -rim.z},
                       {own.block.size.x + 2 * rim.x, 1, own.block.size.z + 2 * rim.z}};
    with_format(nodes_.precision(), [&]<class Format>(Format) {
      using Real = typename Format::Real;
      for_each(around_.device, layer.volume(),
               BoostHalo<Real>{nodes_.conserved<Real>(), own, layer, Real(side * shear.velocity)});
    });
  }
}

void Fluid::set_slide(int cells) {
  nodes_.set_slide(cells);
  next_nodes_.set_slide(cells);
}

void Fluid::start(const Step& step) {
  set_slide(step.shear.cells);
  if (walls_) walls_->clear_solids(nodes_);
  exchange_halo(nodes_);
}

void Fluid::calm(const Step& step) {
  // Noise hides it, and nothing stirs it up between two parallel faces.
  const std::vector<Wall>& walls = model_.solids->walls();
  const auto is_plain_face = [](const Wall& wall) { return wall.face && !wall.is_open(); };
  if (model_.kT > 0 || (walls.size() == 2 && std::ranges::all_of(walls, is_plain_face))) return;
  for (const Part part : {Part::boundary, Part::interior}) update(part, step);
  with_format(nodes_.precision(), [&]<class Format>(Format) {
    using Real = typename Format::Real;
    for_each(
        around_.device, lattice().block.volume(),
        AverageMomentum<Real>{nodes_.conserved<Real>(), next_nodes_.conserved<Real>(), lattice()});
  });
  exchange_halo(nodes_);
}

void Fluid::exchange_halo(NodeStore& nodes) {
  halo_.start(nodes);
  halo_.finish(nodes);
}

void Fluid::draw() {
  const FluidModel& fluid = *model_.fluid;
  const FluidDraw draw{lattice(), model_.seed, model_.kT, wall_words()};
  const std::size_t count = lattice().block.volume();
  const auto [excess, x, y, z] =
      around_.ranks.sum(sum_each(around_.device, model_.kT > 0 ? count : 0, draw));
  const double all = fluid_node_count_;
  const double excess_shift = -excess / all;
  // The velocity counts half of the body force, so the stored momentum starts that much behind.
  const Double3 momentum_shift = -(Double3{x, y, z} / all + fluid.force / 2);
  with_format(fluid.precision, [&]<class Format>(Format) {
    for_each(around_.device, count,
             StoreDraw<Format>{
                 draw, nodes_.arrays<Format>(), excess_shift, momentum_shift,
                 fluid.initial_velocity, model_.initial_shear_rate,
                 -(fluid.viscosities.shear + sound_speed_squared / 2) * model_.initial_shear_rate});
  });
}

std::vector<double> Fluid::layer_sums(int axis) {
  using Term = FluidLayerTerms::Term;
  std::vector<double> sums =
      bin_sums_(std::size_t(lattice().cells[axis]) * Term::count, [&](const Bins& bins) {
        with_format(nodes_.precision(), [&]<class Format>(Format) {
          using Real = typename Format::Real;
          const FluidLayers<Real> kernel{
              {},          nodes_.conserved<Real>(), lattice(), model_.fluid->force / 2, axis, bins,
              wall_words()};
          for_each(around_.device, kernel.line_starts().volume(), kernel);
        });
      });
  for (std::size_t first = 0; first < sums.size(); first += Term::count) {
    double* const layer = &sums[first];
    const double mass = layer[Term::fluid_nodes] + layer[Term::excess];
    if (mass == 0) continue;
    const double of_flow = squared(vector_at(layer, Term::momentum)) / mass;
    layer[Term::twice_kinetic] = std::max(layer[Term::twice_kinetic] - of_flow, 0.0);
  }
  return sums;
}

const Fluid::LayerFlow& Fluid::layer_flow(std::int64_t step) {
  using Term = FluidLayerTerms::Term;
  if (std::exchange(layer_flow_.step, step) == step) return layer_flow_;
  const std::vector<double> sums = layer_sums(1);
  std::vector<double> velocities;
  layer_flow_.twice_heat = 0;
  for (std::size_t first = 0; first < sums.size(); first += Term::count) {
    const double* const layer = &sums[first];
    velocities.push_back(layer[Term::momentum] / (layer[Term::fluid_nodes] + layer[Term::excess]));
    layer_flow_.twice_heat += layer[Term::twice_kinetic];
  }
  layer_flow_.velocities.upload(velocities);
  return layer_flow_;
}

Fluid::Totals Fluid::totals(std::int64_t step) {
  const Double3 half_force = model_.fluid->force / 2;
  const auto sums = with_format(nodes_.precision(), [&]<class Format>(Format) {
    const FluidTotals<typename Format::Real> terms{nodes_.arrays<Format>().conserved, lattice(),
                                                   half_force, wall_words()};
    return around_.ranks.sum(sum_each(around_.device, lattice().block.volume(), terms));
  });
  using Term = FluidTotals<float>::Term;
  const double count = fluid_node_count_;
  const double mass = count + sums[Term::excess];
  const Double3 momentum = vector_at(sums, Term::momentum);
  const bool is_sheared = model_.shear_velocity.has_value();
  const double twice_heat =
      is_sheared ? layer_flow(step).twice_heat
                 : std::max(sums[Term::twice_kinetic] - dot(momentum, momentum) / mass, 0.0);
  const double flows = is_sheared ? lattice().cells.y : 1;
  return {mass, twice_heat / (3 * std::max(count - flows, 1.0)), momentum + half_force * count,
          vector_at(sums, Term::velocity) / double(product(lattice().cells))};
}

}  // namespace seston
