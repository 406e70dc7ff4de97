#include "src/engine/external_forces.hpp"

#include <algorithm>

#include "decomposition/communicator.hpp"

namespace seston {
namespace {

std::optional<WallIndex> make_index(const Model& model, const Plan& plan, const Domain& domain) {
  if (!model.solids) return {};
  double reach =
      model.fluid ? FindStencilMask::reach(model.fluid->stencil) + model.probe_reach() : 0;
  float inset = 0;
  for (const BodySource& source : model.body_sources)
    inset = std::min(inset, source.rule.wall_inset);
  for (const RepulsionParams& repulsion : model.repulsions)
    reach = std::max<double>(reach, repulsion.cutoff() - inset);

  const Region block = plan.grid.block(domain.ranks.rank());
  const double margin = plan.skin / 2 + model.speed_limit + model.probe_reach();
  Double3 low{};
  Double3 high{};
  for (int a = 0; a < 3; ++a) {
    low[a] = model.box[a] * block.first[a] / plan.grid.cells()[a] - margin;
    high[a] = model.box[a] * block.end()[a] / plan.grid.cells()[a] + margin;
  }
  std::optional<WallIndex> index;
  domain.ranks.collectively([&] { index.emplace(domain.device, *model.solids, low, high, reach); });
  return index;
}

}  // namespace

ExternalForces::ExternalForces(const Model& model, const Plan& plan, const Domain& domain,
                               const Particles& particles)
    : model_(model),
      domain_(domain),
      particles_(particles),
      walls_(make_index(model, plan, domain)),
      anchors_(model, domain, particles) {
  for (const auto& types : model.angular) angular_.emplace_back(domain.device, types);
}

ExternalForceTerms ExternalForces::fields(const Step& step) const {
  ExternalForceTerms passive = with_recoil(step);
  passive.spheres.sums = nullptr;
  return passive;
}

ExternalForceTerms ExternalForces::with_recoil(const Step& step) const {
  return {
      .motion = particles_.motion(step),
      .walls = {.view = walls_ ? walls_->view() : WallView{},
                .walls = step.walls,
                .params = walls_ ? repulsions_.data() : nullptr,
                .bodies = spheres_.params},
      .angles = {angular_[angle_kind].data()},
      .dihedrals = {angular_[dihedral_kind].data()},
      .traps = {.params = traps_.data(), .box = {model_.box, model_.periodic}, .time = step.time},
      .spheres = spheres_,
      .swimmers = {swimmers_.data()}};
}

void ExternalForces::kick(const Step& step) const {
  const ExternalForceTerms terms = fields(step);
  anchors_.add_kicks(step, terms);
  if (!terms.acts_on_particles()) return;
  const Phase phase(domain_.device, "walls, angles and drives");
  for_each(domain_.device, particles_.store().own_count(), KickParticles{with_recoil(step)});
}

void ExternalForces::kick(const Step& step, const Index* places, Index count,
                          ParticleState* states) const {
  if (fields(step).acts_on_particles())
    for_each(domain_.device, count, KickStates{fields(step), places, states});
}

FindStencilMask ExternalForces::mask_finder(const Step& step, const Lattice& lattice,
                                            const std::uint32_t* link_masks) const {
  if (link_masks == nullptr) return {};
  return {.particles = particles_.store().arrays(),
          .view = walls_->view(),
          .walls = step.walls,
          .link_masks = link_masks,
          .lattice = lattice,
          .map = LatticeMap(lattice.cells),
          .width = model_.fluid->stencil};
}

void ExternalForces::find_stencil_masks(const Step& step, const Lattice& lattice,
                                        const std::uint32_t* link_masks) const {
  if (!walls_) return;
  const Phase phase(domain_.device, "stencils at walls");
  for_each(domain_.device, particles_.store().own_count(), mask_finder(step, lattice, link_masks));
}

std::array<double, ExternalTotals::term_count> ExternalForces::totals(const Step& step) const {
  if (!fields(step).acts_on_particles() && model_.body_sources.empty()) return {};
  const Index count = particles_.store().own_count();
  return domain_.ranks.sum(
      sum_each(domain_.device, count + spheres_.share.count,
               ExternalTotals{fields(step), count, model_.fluid ? step.thrust_kick : step.kick}));
}

Symmetric ExternalForces::virial(const Step& step) const {
  if (!fields(step).acts_on_particles() && spheres_.sphere_cutoff == 0) return {};
  const Index count = particles_.store().own_count();
  return domain_.ranks.sum(
      sum_each(domain_.device, count + spheres_.share.count, ExternalVirial{fields(step), count}));
}

}  // namespace seston
