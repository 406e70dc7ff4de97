#include "src/engine/external_forces.hpp"

#include <algorithm>

#include "io/collective.hpp"

namespace seston {
namespace {

std::optional<WallIndex> make_index(const Model& model, const Plan& plan,
                                    const Neighbourhood& around) {
  if (!model.solids) return {};
  double reach = model.fluid ? LookAround::reach(model.fluid->stencil) + model.probe_reach() : 0;
  float inset = 0;
  for (const BodySource& source : model.body_sources)
    inset = std::min(inset, source.rule.wall_inset);
  for (const RepulsionRule& rule : model.repulsions)
    reach = std::max<double>(reach, rule.cutoff() - inset);

  const Region block = plan.grid.block(around.ranks.rank());
  const double margin = plan.skin / 2 + model.speed_limit + model.probe_reach();
  Double3 low{};
  Double3 high{};
  for (int a = 0; a < 3; ++a) {
    low[a] = model.box[a] * block.first[a] / plan.grid.cells()[a] - margin;
    high[a] = model.box[a] * block.end()[a] / plan.grid.cells()[a] + margin;
  }
  std::optional<WallIndex> index;
  collectively(around.ranks.communicator(),
               [&] { index.emplace(around.device, *model.solids, low, high, reach); });
  return index;
}

}  // namespace

ParticleFields::ParticleFields(const Model& model, const Plan& plan, const Neighbourhood& around,
                               const Particles& particles)
    : model_(model),
      around_(around),
      particles_(particles),
      walls_(make_index(model, plan, around)),
      repulsions_(around.device, model.repulsions),
      angles_(around.device, model.angles),
      drives_(around.device, model.drives),
      swimmers_(around.device, model.swimmers),
      anchors_(model, around, particles) {}

bool ParticleFields::has_kicks() const {
  return walls_ || !model_.angles.empty() || !model_.drives.empty() || !model_.swimmers.empty() ||
         spheres_.particle_cutoff > 0;
}

Fields ParticleFields::fields(const Step& step) const {
  Fields passive = with_recoil(step);
  passive.spheres.sums = nullptr;
  return passive;
}

Fields ParticleFields::with_recoil(const Step& step) const {
  return {particles_.motion(step),
          {walls_ ? walls_->view() : WallView{}, step.walls, repulsions_.data()},
          {angles_.data()},
          {drives_.data(), {model_.box, model_.periodic}, step.time},
          swimmers_.data(),
          spheres_};
}

void ParticleFields::kick(const Step& step) const {
  anchors_.add_kicks(step, fields(step));
  if (!has_kicks()) return;
  const Phase phase(around_.device, "walls, angles and drives");
  for_each(around_.device, particles_.store().own_count(), KickParticles{with_recoil(step)});
}

void ParticleFields::kick(const Step& step, const Index* places, Index count,
                          ParticleState* states) const {
  if (has_kicks()) for_each(around_.device, count, KickStates{fields(step), places, states});
}

LookAround ParticleFields::looking(const Step& step, const Lattice& lattice,
                                   const std::uint32_t* wall_words) const {
  if (wall_words == nullptr) return {};
  return {particles_.store().arrays(), walls_->view(),       step.walls, wall_words, lattice,
          LatticeMap(lattice.cells),   model_.fluid->stencil};
}

void ParticleFields::look_around(const Step& step, const Lattice& lattice,
                                 const std::uint32_t* wall_words) const {
  if (!walls_) return;
  const Phase phase(around_.device, "stencils at walls");
  for_each(around_.device, particles_.store().own_count(), looking(step, lattice, wall_words));
}

std::array<double, FieldTotals::term_count> ParticleFields::totals(const Step& step) const {
  if (!has_kicks() && model_.body_sources.empty()) return {};
  const Index count = particles_.store().own_count();
  return around_.ranks.sum(
      sum_each(around_.device, count + spheres_.share.count,
               FieldTotals{fields(step), count, model_.fluid ? step.thrust_kick : step.kick}));
}

Symmetric ParticleFields::virial(const Step& step) const {
  if (!has_kicks() && spheres_.sphere_cutoff == 0) return {};
  const Index count = particles_.store().own_count();
  return around_.ranks.sum(
      sum_each(around_.device, count + spheres_.share.count, FieldVirial{fields(step), count}));
}

}  // namespace seston
