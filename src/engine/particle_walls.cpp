#include "src/engine/particle_walls.hpp"

#include <fmt/format.h>

#include "io/collective.hpp"
#include "kernels/coupling/sight.hpp"

namespace seston {
namespace {

WallIndex make_index(const Model& model, const Plan& plan, const Neighbourhood& around) {
  double reach = model.fluid ? LookAround::reach(model.fluid->stencil) : 0;
  for (const RepulsionRule& rule : model.repulsions) reach = std::max<double>(reach, rule.cutoff());
  const Region block = plan.grid.block(around.ranks.rank());
  const double margin = plan.skin / 2 + plan.speed_limit;
  Double3 low{};
  Double3 high{};
  for (int a = 0; a < 3; ++a) {
    low[a] = model.box[a] * block.first[a] / plan.grid.cells()[a] - margin;
    high[a] = model.box[a] * block.end()[a] / plan.grid.cells()[a] + margin;
  }
  std::optional<WallIndex> index;
  collectively(around.ranks.communicator(),
               [&] { index.emplace(around.device, *model.solids, low, high, reach); });
  return std::move(*index);
}

}  // namespace

ParticleWalls::ParticleWalls(const Model& model, const Plan& plan, const Neighbourhood& around,
                             const Particles& particles)
    : model_(model),
      around_(around),
      particles_(particles),
      index_(make_index(model, plan, around)),
      rules_(around.device, model.repulsions) {}

Repulsion ParticleWalls::repulsion(const Step& step) const {
  return {index_.view(), step.walls, rules_.data(), particles_.motion(step)};
}

void ParticleWalls::repel(const Step& step) const {
  const Phase phase(around_.device, "walls' repulsion");
  for_each(around_.device, particles_.store().own_count(), RepelParticles{repulsion(step)});
}

void ParticleWalls::repel(const Step& step, ParticleState* states, Index count) const {
  for_each(around_.device, count, RepelStates{repulsion(step), states});
}

void ParticleWalls::look_around(const Step& step, const Lattice& lattice,
                                const std::uint32_t* wall_words) const {
  const Phase phase(around_.device, "stencils at walls");
  for_each(around_.device, particles_.store().own_count(),
           LookAround{particles_.store().arrays(), index_.view(), step.walls, wall_words, lattice,
                      LatticeMap(lattice.cells), model_.fluid->stencil});
}

std::array<double, 4> ParticleWalls::totals(const Step& step) const {
  return around_.ranks.sum(
      sum_each(around_.device, particles_.store().own_count(), RepulsionTotals{repulsion(step)}));
}

void require_outside_walls(const std::vector<ParticleState>& particles, const Model& model,
                           const Ranks& ranks) {
  std::vector<std::optional<int>> inside(particles.size());
  cpu::share_out(particles.size(), cpu::light_items, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i)
      inside[i] = model.solids->solid_at(particles[i].position.as<double>() * model.box /
                                         double(box_ticks));
  });
  collectively(ranks.communicator(), [&] {
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (!inside[i]) continue;
      throw RunError(fmt::format("particle {} lies inside the wall \"{}\". Move one of them",
                                 particles[i].id, model.solids->walls()[*inside[i]].name));
    }
  });
}

}  // namespace seston
