#include "src/engine/coupling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace seston {
namespace {

/// The tiles that no ghost can push: it lies outside the block when the lists are built.
Region find_inner_tiles(const Tiles& tiles, const Neighbourhood& around, double reach) {
  if (around.grid.has_exchanges() && around.routes.are_local()) return {};  // no journey to overlap
  Region inner{{}, tiles.counts};
  for (int a = 0; a < 3; ++a) {
    if (tiles.lattice.halo[a] == 0) continue;
    const int layers = static_cast<int>(std::ceil(reach)) + 1;  // with the halo's one
    inner.first[a] = (layers + Tiles::side - 1) / Tiles::side;
    inner.size[a] = std::max((tiles.nodes.size[a] - layers) / Tiles::side - inner.first[a], 0);
  }
  return inner;
}

bool needs_two_limbs(const Model& model) {
  // The noise must span 10^4 of a limb's steps of 2^-30, or the rounding is not dithered.
  const auto is_quiet = [&](const TypeRule& type) {
    return type.friction > 0 && 2 * model.kT * std::min<double>(type.friction, type.mass) < 1e-10;
  };
  const auto is_quiet_shell = [&](const BodySource& source) {
    return source.rule.is_shell && 2 * model.kT * source.rule.friction < 1e-10;
  };
  return model.fluid->precision == Precision::full ||
         std::ranges::any_of(model.body_sources, is_quiet_shell) ||
         std::ranges::any_of(model.types, is_quiet);
}

}  // namespace

Coupling::Coupling(const Model& model, const Plan& plan, const Neighbourhood& around, Fluid& fluid,
                   Particles& particles, const ParticleFields& fields, Bodies* bodies)
    : model_(model),
      plan_(plan),
      around_(around),
      fluid_(fluid),
      particles_(particles),
      fields_(fields),
      bodies_(bodies),
      tiles_(fluid.lattice()),
      inner_tiles_(find_inner_tiles(
          tiles_, around, plan.drift() + model.longest_dipole() + model.fluid->stencil / 2.0)),
      needs_two_limbs_(needs_two_limbs(model)),
      splits_tails_(!model.swimmers.empty() && splits_tails(model)),
      tails_(around.device),
      tile_lists_(around.device),
      pending_(around.device),
      condition_(around.device, 1) {}

void Coupling::rebuild() {
  const Phase phase(around_.device, "tile lists");
  const ParticleStore& store = particles_.store();
  const auto fixed = [&](double cells) {
    return static_cast<int>(std::ldexp(cells, tiles_.map.fraction_bits));
  };
  tile_lists_.sort(store.own_count() + store.ghost_count(),
                   static_cast<Index>(product(tiles_.counts)),
                   TileKeys{store.arrays().position, tiles_, model_.fluid->stencil,
                            fixed(plan_.drift() + model_.longest_dipole()), fixed(plan_.slack)});
}

void Coupling::push_tails(const Step& step, double time) {
  fluid_.receive_halo();
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    fields_.swim(step, fluid_view<Real>(), fluid_.wall_words(), {time, splits_tails_ ? 2 : 1});
  });
  if (splits_tails_) copy_tails(false);
  spread_everywhere(fluid_.nodes(), step);
}

void Coupling::finish_tails(const Step& step) {
  if (!splits_tails_) return;
  copy_tails(true);
  spread_everywhere(fluid_.nodes(), step);
}

void Coupling::copy_tails(bool restores) {
  const Index count = particles_.store().own_count();
  tails_.make_room(count);
  for_each(around_.device, count, CopyTails{particles_.store().arrays(), tails_.data(), restores});
}

void Coupling::move(Part part, const Step& step) {
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    const FluidView<Real> fluid = fluid_view<Real>();
    // The interior's particles do not reach the plane of a shear.
    if (!model_.is_plain() || (step.shear.is_on && part == Part::boundary))
      return particles_.move<Scope::full>(part, FluidMedium<Real>{fluid}, step);
    with_width(fluid.width, [&](auto width) {
      particles_.move<Scope::plain>(part, FluidMedium<Real, width()>{fluid}, step);
    });
  });
}

void Coupling::spread(Part part, NodeStore& nodes) {
  const bool is_interior = part == Part::interior;
  if (is_interior ? inner_tiles_.volume() == 0 : !around_.grid.has_exchanges()) return;
  const Phase phase(around_.device, is_interior ? "spreading" : "spreading, boundary");
  with_width(model_.fluid->stencil, [&](auto width) {
    const auto launch = [&]<class Real, int Limbs>(Real, std::integral_constant<int, Limbs>) {
      seston::spread(around_.device, Spread<Real, width(), Limbs>{
                                         nodes.conserved<Real>(), tiles_, tile_lists_.view(),
                                         particles_.store().arrays(), inner_tiles_, is_interior});
    };
    if (!needs_two_limbs_) return launch(float{}, std::integral_constant<int, 1>{});
    with_real(nodes.precision(),
              [&](auto real) { launch(real, std::integral_constant<int, 2>{}); });
  });
}

void Coupling::spread_everywhere(NodeStore& nodes, const Step& step) {
  particles_.send_ghosts(step);
  spread(Part::interior, nodes);
  particles_.receive_ghosts();
  spread(Part::boundary, nodes);
  fluid_.exchange_halo(nodes);
}

void Coupling::locate(const Step& step, bool moves) {
  {
    const Phase phase(around_.device, "particles");
    for_each(around_.device, particles_.store().own_count(),
             BeginStep{particles_.motion(step), tiles_.map, moves});
  }
  fields_.look_around(step, fluid_.lattice(), fluid_.wall_words());
  fluid_.receive_halo();
}

void Coupling::take_census(const Step& step) {
  fluid_.scratch().clear_conserved();
  spread_everywhere(fluid_.scratch(), step);
}

void Coupling::move_in_stages(int passes, const Step& step) {
  const Index count = particles_.store().own_count();
  if (std::ssize(relaxations_) != passes) relaxations_ = relaxations(model_, passes);
  if (bodies_ != nullptr) bodies_->begin_step(step);
  locate(step, true);
  if (passes > 1) {
    pending_.make_room(count);
    take_census(step);
  }
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    for (int k = 0; k < passes; ++k) {
      if (k > 0) spread_everywhere(fluid_.nodes(), step);
      const FrictionPass<Real> pass{fluid_view<Real>(), {view<Real>(fluid_.scratch(), {})},
                                    step.walls,         pending_.data(),
                                    relaxations_[k],    k == 0,
                                    k == passes - 1};
      if (bodies_ != nullptr) bodies_->rub(pass, step);
      if (bodies_ != nullptr && bodies_->bead_count() == model_.particle_count) continue;
      const Phase phase(around_.device, "friction passes");
      for_each(around_.device, count, CorrectFriction<Real>{particles_.motion(step), pass});
      fields_.anchors().add_friction(step);
    }
  });
  if (bodies_ != nullptr) bodies_->end_step(step);
}

Crowding Coupling::measure_crowding(const Step& step) {
  locate(step, false);
  take_census(step);
  condition_.fill_bytes(0, 1);
  Crowding crowding{};
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    const Census<Real> census{view<Real>(fluid_.scratch(), {})};
    const auto means = [&](const auto& measure) {
      auto sums =
          around_.ranks.sum(sum_each(around_.device, particles_.store().own_count(), measure));
      const double beads = std::max(sums[measure.beads], 1.0);
      for (double& sum : sums) sum /= beads;
      return sums;
    };
    using Free = MeasureCrowding<Real>;
    const auto free = means(Free{particles_.motion(step), census, condition_.data()});
    crowding.overshoot = free[Free::overshoot];
    crowding.overshoot_squared = free[Free::overshoot_squared];
    if (bodies_ == nullptr) return;
    using Rigid = MeasureBeadCrowding<Real>;
    crowding.rigid_overshoot =
        means(Rigid{bodies_->arrays(step), census, condition_.data()})[Rigid::overshoot];
  });
  crowding.condition = around_.ranks.max(double{same_bits<float>(condition_.download_one())});
  return crowding;
}

int Coupling::count_passes(const Step& step) {
  if (model_.particle_count == 1) return 1;
  const Crowding crowding = measure_crowding(step);
  const int passes = passes_needed(model_, crowding);
  if (passes <= most_passes) return passes;
  throw RunError(fmt::format(
      "step {}: the particles are too crowded for their friction: where they are densest, they "
      "brake the fluid {:.3g} times as hard as one step can resolve, and {} passes do not solve "
      "for that. Use a smaller run.dt, a lower friction or a finer lattice",
      step.alarm.step, crowding.condition, most_passes));
}

}  // namespace seston
