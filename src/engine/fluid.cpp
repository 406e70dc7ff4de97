#include "src/engine/fluid.hpp"

#include <limits>

#include "kernels/core/launch.hpp"
#include "kernels/fluid/draw.hpp"
#include "kernels/walls/wall_links.hpp"
#include "src/engine/make_update.hpp"

namespace seston {

template <class Work>
void Fluid::with_update(const Step& step, const Work& work) const {
  with_format(nodes_.precision(), [&]<class Format>(Format) {
    if (is_stabilized_)
      return work(
          make_update<Format, true, true, true>(model_, nodes_, next_nodes_, step, link_masks()));
    const auto with = [&]<bool Thermal, bool Kinetic>(std::bool_constant<Thermal>,
                                                      std::bool_constant<Kinetic>) {
      work(make_update<Format, Thermal, Kinetic>(model_, nodes_, next_nodes_, step, link_masks()));
    };
    const auto with_collision = [&](auto thermal) {
      nodes_.layout().has_kinetic ? with(thermal, std::true_type{})
                                  : with(thermal, std::false_type{});
    };
    model_.kT > 0 ? with_collision(std::true_type{}) : with_collision(std::false_type{});
  });
}

Fluid::Fluid(const Model& model, const Plan& plan, const Domain& domain, const Step& trial)
    : model_(model),
      domain_(domain),
      nodes_(domain.device,
             {model.fluid->cells, plan.grid.block(domain.ranks.rank()), plan.fluid_halo},
             model.fluid->layout()),
      next_nodes_(domain.device, lattice(), model.fluid->layout()),
      halo_(domain, lattice(), model.fluid->layout()),
      fluid_node_count_(double(product(model.fluid->cells))),
      // A copy within the device is over too soon for anything to overlap it.
      regions_(domain.routes.are_local() ? BoundaryAndInterior{{}, {{}, lattice().block.size}}
                                         : split_block(lattice())) {
  if (model.solids) {
    walls_.emplace(model, lattice(), regions_.interior, domain.device);
    walls_->find_outlets(domain.ranks);
    std::int64_t solid_nodes = 0;
    for (const WallTally& tally : walls_->tallies()) solid_nodes += tally.solid_nodes;
    fluid_node_count_ -= double(domain.ranks.sum(solid_nodes));
  }
  model.fluid->starts_stabilized ? stabilize(trial) : tune(trial);
}

void Fluid::stabilize(const Step& trial) {
  if (std::exchange(is_stabilized_, true)) return;
  if (walls_) walls_->stabilize();
  receive_halo();
  tune(trial);
}

void Fluid::tune(Step trial) {
  trial.is_trial = true;
  boundary_ = tune(regions_.boundary, trial);
  if (regions_.interior.volume() > 0) interior_ = tune({regions_.interior}, trial);
}

std::vector<Columns> Fluid::tune(const std::vector<Region>& regions, const Step& trial) const {
  Device& device = domain_.device;
  const auto begin = device.make_event(true);
  const auto end = device.make_event(true);
  std::vector<std::pair<Region, bool>> parts;
  for (const Region& region : regions) {
    if (walls_) {
      std::ranges::copy(walls_->split_at_walls(region), std::back_inserter(parts));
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
        begin->record(Stream::compute);
        for (int launch = 0; launch < launches; ++launch) update_fluid(device, choice, step);
        end->record(Stream::compute);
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
    for (const Columns& columns : part == Part::interior ? interior_ : boundary_)
      update_fluid(domain_.device, columns, update);
  });
  if (walls_) walls_->drive(part, nodes_, next_nodes_, step);
}

void Fluid::advance(const Step& step) {
  receive_halo();
  if (step.shear.is_on) boost_halo(step.shear);
  if (!boundary_.empty()) {
    const Phase phase(domain_.device, "fluid, outer layers");
    update(Part::boundary, step);
    halo_.start(next_nodes_);
  }
  const Phase phase(domain_.device, "fluid");
  update(Part::interior, step);
  if (step.walls.loads != nullptr) walls_->accumulate_forces(nodes_, next_nodes_, step);
  std::swap(nodes_, next_nodes_);
  if (boundary_.empty()) send_halo();
}

void Fluid::boost_halo(const ShearStep& shear) {
  const Lattice& own = lattice();
  const Int3 rim{std::min(own.halo.x, 1), 0, std::min(own.halo.z, 1)};
  for (const int y : {-1, own.block.size.y}) {
    const int side = own.side(own.block.first.y + y);
    if (side == 0) continue;
    const Region layer{{-rim.x, y, -rim.z},
                       {own.block.size.x + 2 * rim.x, 1, own.block.size.z + 2 * rim.z}};
    with_real(nodes_.precision(), [&]<class Real>(Real) {
      for_each(domain_.device, layer.volume(),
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

void Fluid::look_ahead(Step step) {
  step.is_trial = true;
  receive_halo();
  if (step.shear.is_on) boost_halo(step.shear);
  for (const Part part : {Part::boundary, Part::interior}) update(part, step);
  if (step.shear.is_on) exchange_halo(nodes_);
}

void Fluid::average_over_step(const Step& step) {
  // Nothing stirs it up between two parallel faces.
  if (slit_axis(model_.solids->walls())) return;
  start(step);
  look_ahead(step);
  with_real(nodes_.precision(), [&]<class Real>(Real) {
    for_each(
        domain_.device, lattice().block.volume(),
        AverageMomentum<Real>{nodes_.conserved<Real>(), next_nodes_.conserved<Real>(), lattice()});
  });
}

Double3 Fluid::staggered_axes() const {
  Double3 axes{};
  for (int a = 0; a < 3; ++a) axes[a] = model_.periodic[a] && lattice().cells[a] % 2 == 1 ? 0 : 1;
  return axes;
}

template <class Real>
SteppedFluid<Real> Fluid::stepped() const {
  return {nodes_.conserved<Real>(), next_nodes_.conserved<Real>(), lattice(), link_masks()};
}

Fluid::Staggered Fluid::staggered() const {
  return with_real(nodes_.precision(), [&]<class Real>(Real) {
    const StaggeredMomentum<Real> terms{stepped<Real>()};
    const auto sums = domain_.ranks.sum(sum_each(domain_.device, lattice().block.volume(), terms));
    const double changed = std::max(sums[terms.changed], 1.0);
    return Staggered{vector_at(sums, terms.momentum), changed,
                     vector_at(sums, terms.signs) / changed};
  });
}

void Fluid::remove_staggered_momentum(const Double3& before) {
  receive_halo();
  const Staggered now = staggered();
  Double3 amplitude = (now.momentum - before) * staggered_axes() / (2 * now.changed_nodes);
  for (int a = 0; a < 3; ++a) {
    // In a fluid that is one cell thick, it is the total momentum itself.
    const double variance = 1 - now.mean_sign[a] * now.mean_sign[a];
    amplitude[a] = variance > 0.1 ? amplitude[a] / variance : 0;
  }
  with_real(nodes_.precision(), [&]<class Real>(Real) {
    for_each(domain_.device, lattice().block.volume(),
             SubtractStaggered<Real>{stepped<Real>(), amplitude, now.mean_sign});
  });
  send_halo();
}

void Fluid::exchange_halo(NodeStore& nodes) {
  halo_.start(nodes);
  halo_.finish(nodes);
}

void Fluid::draw(const Step& step, const Double3& momentum) {
  const FluidModel& fluid = *model_.fluid;
  const std::size_t count = lattice().block.volume();
  const double rate = model_.initial_shear_rate;
  with_format(fluid.precision, [&]<class Format>(Format) {
    // The velocity counts half of the body force, so the stored momentum starts that much behind.
    for_each(
        domain_.device, count,
        StoreFlow<Format>{
            .nodes = nodes_.arrays<Format>(),
            .lattice = lattice(),
            .momentum = fluid.initial_velocity + momentum / fluid_node_count_ - fluid.force / 2,
            .shear_rate = rate,
            .shear_stress = -(fluid.viscosities.shear + sound_speed_squared / 2) * rate});
  });
  Step quiet = step;
  quiet.is_noiseless = true;
  if (walls_) average_over_step(quiet);
  if (model_.kT == 0) return;

  const FluidDraw draw{lattice(), model_.seed, model_.kT, link_masks()};
  const auto sums = domain_.ranks.sum(sum_each(domain_.device, count, draw));
  with_format(fluid.precision, [&]<class Format>(Format) {
    for_each(domain_.device, count,
             AddDraw<Format>{draw, nodes_.arrays<Format>(), sums[0] / fluid_node_count_,
                             vector_at(sums, 1) / fluid_node_count_});
  });
}

}  // namespace seston
