#include "src/engine/fluid.hpp"

#include <limits>

#include "kernels/fluid/draw.hpp"
#include "kernels/fluid/totals.hpp"
#include "kernels/launch.hpp"

namespace seston {

template <class Work>
void Fluid::with_update(const Step& step, const Work& work) const {
  const FluidModel& fluid = *model_.fluid;
  with_format(fluid.precision, [&]<class Format>(Format) {
    using Real = typename Format::Real;
    const auto make = [&]<bool Thermal>(std::bool_constant<Thermal>) {
      return FluidUpdate<Format, Thermal>{
          nodes_.arrays<Format>(),
          next_nodes_.arrays<Format>(),
          lattice(),
          {fluid.viscosity, fluid.bulk_viscosity, model_.kT, Format::scale},
          {model_.seed, Purpose::fluid_noise, step.noise_step},
          fluid.force.as<Real>(),
          static_cast<std::uint32_t>(step.noise_step),
          step.alarm};
    };
    model_.kT > 0 ? work(make(std::true_type{})) : work(make(std::false_type{}));
  });
}

Fluid::Fluid(const Model& model, const Plan& plan, const Neighbourhood& around, const Step& trial)
    : model_(model),
      around_(around),
      nodes_(around.device,
             {model.fluid->cells, plan.grid.block(around.ranks.rank()), plan.fluid_halo},
             model.fluid->precision),
      next_nodes_(around.device, lattice(), model.fluid->precision),
      halo_(around, lattice(), model.fluid->precision) {
  const auto [shell, core] = split_block(lattice());
  shell_ = tune(shell, trial);
  core_ = tune(core, trial);
}

std::vector<Columns> Fluid::tune(const std::vector<Region>& regions, const Step& trial) const {
  Device& device = around_.device;
  const auto begin = device.make_marker(true);
  const auto end = device.make_marker(true);
  std::vector<Columns> fastest;
  with_update(trial, [&]<class Update>(const Update& step) {
    for (const Region& region : regions) {
      const std::vector<Columns> choices = fluid_columns<Update>(device, region);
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

void Fluid::update(const std::vector<Columns>& parts, const Step& step) const {
  with_update(step, [&](const auto& update) {
    for (const Columns& part : parts) update_fluid(around_.device, part, update);
  });
}

void Fluid::advance(const Step& step) {
  receive_halo();
  if (!shell_.empty()) {
    const Phase phase(around_.device, "fluid, outer layers");
    update(shell_, step);
    halo_.start(next_nodes_);
  }
  const Phase phase(around_.device, "fluid");
  update(core_, step);
  std::swap(nodes_, next_nodes_);
}

void Fluid::exchange_halo(NodeStore& nodes) {
  halo_.start(nodes);
  halo_.finish(nodes);
}

void Fluid::draw() {
  const FluidModel& fluid = *model_.fluid;
  const FluidDraw draw{lattice(), model_.seed, model_.kT};
  const std::size_t count = lattice().block.volume();
  const auto [excess, x, y, z] =
      around_.ranks.sum(sum_each(around_.device, model_.kT > 0 ? count : 0, draw));
  const auto all = double(product(fluid.cells));
  // The velocity counts half of the body force, so the stored momentum starts that much behind.
  const Double3 momentum_shift = -(Double3{x, y, z} / all + fluid.force / 2);
  with_format(fluid.precision, [&]<class Format>(Format) {
    for_each(around_.device, count,
             StoreDraw<Format>{draw, nodes_.arrays<Format>(), -excess / all, momentum_shift,
                               fluid.initial_velocity});
  });
}

Fluid::Totals Fluid::totals() const {
  const Double3 half_force = model_.fluid->force / 2;
  const auto sums = with_format(nodes_.precision(), [&]<class Format>(Format) {
    const FluidTotals<typename Format::Real> terms{nodes_.arrays<Format>().conserved, lattice(),
                                                   half_force};
    return around_.ranks.sum(sum_each(around_.device, lattice().block.volume(), terms));
  });
  using Term = FluidTotals<float>::Term;
  const auto vector = [&](int first) {
    return Double3{sums[first], sums[first + 1], sums[first + 2]};
  };
  const auto count = double(product(lattice().cells));
  const double mass = count + sums[Term::excess];
  const Double3 momentum = vector(Term::momentum);
  const double twice_heat =
      std::max(sums[Term::twice_kinetic] - dot(momentum, momentum) / mass, 0.0);
  return {mass, twice_heat / (3 * std::max(count - 1, 1.0)), momentum + half_force * count,
          vector(Term::velocity) / count};
}

}  // namespace seston
