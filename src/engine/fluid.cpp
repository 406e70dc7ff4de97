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
  const auto [shell, core] = split_block(lattice());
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
  if (!shell_.empty()) {
    const Phase phase(around_.device, "fluid, outer layers");
    update(Part::boundary, step);
    halo_.start(next_nodes_);
  }
  const Phase phase(around_.device, "fluid");
  update(Part::interior, step);
  if (step.walls.loads != nullptr) walls_->weigh(nodes_, next_nodes_, step);
  std::swap(nodes_, next_nodes_);
}

void Fluid::start() {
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
             StoreDraw<Format>{draw, nodes_.arrays<Format>(), excess_shift, momentum_shift,
                               fluid.initial_velocity});
  });
}

Fluid::Totals Fluid::totals() const {
  const Double3 half_force = model_.fluid->force / 2;
  const auto sums = with_format(nodes_.precision(), [&]<class Format>(Format) {
    const FluidTotals<typename Format::Real> terms{nodes_.arrays<Format>().conserved, lattice(),
                                                   half_force, wall_words()};
    return around_.ranks.sum(sum_each(around_.device, lattice().block.volume(), terms));
  });
  using Term = FluidTotals<float>::Term;
  const auto vector = [&](int first) {
    return Double3{sums[first], sums[first + 1], sums[first + 2]};
  };
  const double count = fluid_node_count_;
  const double mass = count + sums[Term::excess];
  const Double3 momentum = vector(Term::momentum);
  const double twice_heat =
      std::max(sums[Term::twice_kinetic] - dot(momentum, momentum) / mass, 0.0);
  return {mass, twice_heat / (3 * std::max(count - 1, 1.0)), momentum + half_force * count,
          vector(Term::velocity) / double(product(lattice().cells))};
}

}  // namespace seston
