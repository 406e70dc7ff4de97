#include "src/engine/coupling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace seston {
namespace {

/// The tiles that no ghost reaches. Ghosts lie outside the block when the lists are built.
Region find_inner_tiles(const Tiles& tiles, const Domain& domain, double reach) {
  if (domain.grid.has_exchanges() && domain.routes.are_local())
    return {};  // no messages to overlap with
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
  const auto has_weak_noise = [&](const TypeParams& type) {
    return type.friction > 0 && 2 * model.kT * std::min<double>(type.friction, type.mass) < 1e-10;
  };
  const auto shell_has_weak_noise = [&](const BodySource& source) {
    return source.rule.is_shell && 2 * model.kT * source.rule.friction < 1e-10;
  };
  return model.fluid->precision == Precision::full ||
         std::ranges::any_of(model.body_sources, shell_has_weak_noise) ||
         std::ranges::any_of(model.types, has_weak_noise);
}

}  // namespace

Coupling::Coupling(const Model& model, const Plan& plan, const Domain& domain, Fluid& fluid,
                   Particles& particles, const ExternalForces& fields, Bodies* bodies)
    : model_(model),
      plan_(plan),
      domain_(domain),
      fluid_(fluid),
      particles_(particles),
      fields_(fields),
      bodies_(bodies),
      tiles_(fluid.lattice()),
      inner_tiles_(find_inner_tiles(
          tiles_, domain, plan.drift() + model.longest_dipole() + model.fluid->stencil / 2.0)),
      needs_two_limbs_(needs_two_limbs(model)),
      splits_tails_(!model.swimmers.empty() && splits_tails(model)),
      tails_(domain.device),
      tile_lists_(domain.device),
      residuals_(domain.device),
      condition_(domain.device, 1) {}

void Coupling::rebuild() {
  const Phase phase(domain_.device, "tile lists");
  const ParticleStore& store = particles_.store();
  const auto fixed = [&](double cells) {
    return static_cast<int>(std::ldexp(cells, tiles_.map.fraction_bits));
  };
  tile_lists_.sort(store.own_count() + store.ghost_count(),
                   static_cast<Index>(product(tiles_.counts)),
                   TileKeys{.position = store.arrays().position,
                            .tiles = tiles_,
                            .width = model_.fluid->stencil,
                            .drift = fixed(plan_.drift() + model_.longest_dipole()),
                            .slack = fixed(plan_.slack)});
}

void Coupling::push_tails(const Step& step, double time) {
  fluid_.receive_halo();
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    fields_.swim(step, fluid_view<Real>(), fluid_.link_masks(), {time, splits_tails_ ? 2 : 1});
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
  tails_.reserve(count);
  for_each(domain_.device, count, CopyTails{particles_.store().arrays(), tails_.data(), restores});
}

void Coupling::move(Part part, const Step& step) {
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    const FluidView<Real> fluid = fluid_view<Real>();
    // The interior's particles do not reach a Lees-Edwards boundary.
    if (!model_.is_plain() || (step.shear.is_on && part == Part::boundary))
      return particles_.move<Scope::full>(part, FluidMedium<Real>{fluid}, step);
    with_width(fluid.width, [&](auto width) {
      particles_.move<Scope::plain>(part, FluidMedium<Real, width()>{fluid}, step);
    });
  });
}

void Coupling::spread(Part part, NodeStore& nodes) {
  const bool is_interior = part == Part::interior;
  if (is_interior ? inner_tiles_.volume() == 0 : !domain_.grid.has_exchanges()) return;
  const Phase phase(domain_.device, is_interior ? "spreading" : "spreading, boundary");
  with_width(model_.fluid->stencil, [&](auto width) {
    const auto launch = [&]<class Real, int Limbs>(Real, std::integral_constant<int, Limbs>) {
      seston::spread(domain_.device,
                     Spread<Real, width(), Limbs>{.nodes = nodes.conserved<Real>(),
                                                  .tiles = tiles_,
                                                  .lists = tile_lists_.view(),
                                                  .particles = particles_.store().arrays(),
                                                  .inner = inner_tiles_,
                                                  .takes_inner = is_interior});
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
    const Phase phase(domain_.device, "particles");
    for_each(domain_.device, particles_.store().own_count(),
             BeginStep{particles_.motion(step), tiles_.map, moves});
  }
  fields_.find_stencil_masks(step, fluid_.lattice(), fluid_.link_masks());
  fluid_.receive_halo();
}

void Coupling::spread_weights(const Step& step) {
  fluid_.scratch().clear_conserved();
  spread_everywhere(fluid_.scratch(), step);
}

void Coupling::apply_friction_and_drift(int iterations, const Step& step) {
  const Index count = particles_.store().own_count();
  if (std::ssize(relaxations_) != iterations) relaxations_ = relaxations(model_, iterations);
  if (iterations > 1) {
    residuals_.reserve(count);
    spread_weights(step);
  }
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    for (int k = 0; k < iterations; ++k) {
      if (k > 0) spread_everywhere(fluid_.nodes(), step);
      const FrictionIteration<Real> iteration{.fluid = fluid_view<Real>(),
                                              .weights = {view<Real>(fluid_.scratch(), {})},
                                              .walls = step.walls,
                                              .residuals = residuals_.data(),
                                              .relaxation = relaxations_[k],
                                              .is_first = k == 0,
                                              .is_last = k == iterations - 1};
      if (bodies_ != nullptr) bodies_->apply_friction(iteration, step);
      if (bodies_ != nullptr && bodies_->bead_count() == model_.particle_count) continue;
      const Phase phase(domain_.device, "friction passes");
      for_each(domain_.device, count, CorrectFriction<Real>{particles_.motion(step), iteration});
      fields_.anchors().add_friction(step);
    }
  });
}

StencilOverlap Coupling::measure_overlap(const Step& step) {
  locate(step, false);
  spread_weights(step);
  condition_.fill_bytes(0, 1);
  StencilOverlap stencil_overlap{};
  with_real(model_.fluid->precision, [&]<class Real>(Real) {
    const WeightField<Real> weights{view<Real>(fluid_.scratch(), {})};
    const auto means = [&](const auto& measure) {
      auto sums =
          domain_.ranks.sum(sum_each(domain_.device, particles_.store().own_count(), measure));
      const double beads = std::max(sums[measure.beads], 1.0);
      for (double& sum : sums) sum /= beads;
      return sums;
    };
    using Free = MeasureOverlap<Real>;
    const auto free = means(Free{particles_.motion(step), weights, condition_.data()});
    stencil_overlap.overshoot = free[Free::overshoot];
    stencil_overlap.overshoot_squared = free[Free::overshoot_squared];
    if (bodies_ == nullptr) return;
    using Rigid = MeasureBeadOverlap<Real>;
    stencil_overlap.rigid_overshoot =
        means(Rigid{bodies_->arrays(step), weights, condition_.data()})[Rigid::overshoot];
  });
  stencil_overlap.condition = domain_.ranks.max(double{bit_cast<float>(condition_.download_one())});
  return stencil_overlap;
}

int Coupling::count_iterations(const Step& step) {
  if (model_.particle_count == 1) return 1;
  const StencilOverlap stencil_overlap = measure_overlap(step);
  const int iterations = iterations_needed(model_, stencil_overlap);
  if (iterations <= max_iterations) return iterations;
  throw RunError(fmt::format(
      "step {}: the particles are too crowded for their friction: where they are densest, they "
      "brake the fluid {:.3g} times as hard as one step can resolve, and {} passes do not solve "
      "for that. Use a smaller run.dt, a lower friction or a finer lattice",
      step.flags.step, stencil_overlap.condition, max_iterations));
}

}  // namespace seston
