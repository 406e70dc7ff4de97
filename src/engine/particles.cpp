#include "src/engine/particles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seston {
namespace {

ParticleStore make_store(const Model& model, const Neighbourhood& around, ParticleShare share) {
  share = send_to_owners(std::move(share), around.ranks, around.grid);
  if (!std::ranges::is_sorted(share.particles, {}, &ParticleState::id))
    std::ranges::sort(share.particles, {}, &ParticleState::id);
  auto& ends = share.bond_ends;
  if (!std::ranges::is_sorted(ends, {}, &BondEnd::particle))
    std::ranges::sort(ends, {}, &BondEnd::particle);
  std::int64_t most_bonds = 0;
  for (std::size_t k = 0, first = 0; k < ends.size(); ++k) {
    if (ends[k].particle != ends[first].particle) first = k;
    most_bonds = std::max(most_bonds, std::int64_t(k - first + 1));
  }
  return {around.device, model.space, share, static_cast<Index>(around.ranks.max(most_bonds)),
          model.fluid && model.solids};
}

std::optional<Int3> box_in_cells(const Model& model) {
  if (!model.fluid) return {};
  return LatticeMap(model.fluid->cells).box();
}

}  // namespace

Particles::Particles(const Model& model, const Plan& plan, const Neighbourhood& around,
                     ParticleShare share)
    : model_(model),
      plan_(plan),
      around_(around),
      types_(around.device, model.types),
      pairs_(around.device, model.pairs),
      bonds_(around.device, model.bonds),
      field_{pairs_.data(), bonds_.data(), static_cast<Index>(model.types.size()),
             float(model.pair_range) * float(model.pair_range), model.force_scale},
      cells_(plan.cell_grid(model, around.ranks.rank())),
      ghost_width_(plan.ghost_width),
      store_(make_store(model, around, std::move(share))),
      lists_(around.device),
      migration_(around),
      ghosts_(around, box_in_cells(model)) {}

void Particles::rebuild(const Step& step) {
  Device& device = around_.device;
  const bool has_exchanges = around_.grid.has_exchanges();
  // Lists reach a little further than the skin that particles may use up, to cover rounding.
  const auto skin = float(plan_.skin + 1e-4 * model_.pair_range);
  if (has_exchanges) {
    const Phase phase(device, "migration");
    migration_.run(store_);
  }

  while (true) {
    lists_.sort(store_, cells_);
    if (has_exchanges) {
      const Phase phase(device, "choosing ghosts");
      Double3 width{};
      for (int a = 0; a < 3; ++a) width[a] = around_.grid.is_exchanged(a) ? ghost_width_ : 0;
      ghosts_.choose(store_, model_.space.ticks(width));
    }
    const ListCounters counted = lists_.search(store_, cells_, field_, skin);
    if (!store_.has_bonds()) break;
    const ParticleId missing =
        around_.ranks.max(counted.partner_missing != 0 ? counted.missing_id : -1);
    if (missing < 0) break;

    // Some bond is longer than expected, so take more ghosts from now on.
    if (!has_exchanges || ghost_width_ >= plan_.widest_ghosts) {
      throw RunError(
          fmt::format("step {}: a bond of particle {} is longer than a rank's block is wide "
                      "({:.4g}). Check the bond's "
                      "potential and run.dt, or use fewer ranks",
                      step.alarm.step, missing, plan_.widest_ghosts * model_.units.length));
    }
    ghost_width_ = std::min(std::max(1.25 * ghost_width_, plan_.skin), plan_.widest_ghosts);
  }

  if (store_.has_bonds() && !std::exchange(has_been_listed_, true)) {
    for_each(device, store_.own_count(),
             CheckBondLengths{store_.arrays(), model_.space, bonds_.data(), step.alarm});
  }
}

Motion Particles::motion(const Step& step) const {
  return {.forces = {store_.arrays(), model_.space, field_, lists_.groups(), store_.has_bonds(),
                     step.alarm},
          .types = types_.data(),
          .random = {model_.seed, Purpose::friction_noise, step.noise_step},
          .kick = step.kick,
          .speed_limit = float(plan_.speed_limit),
          .clamps_speed = model_.clamps_speed,
          .half_skin_squared = float(plan_.skin * plan_.skin / 4)};
}

void Particles::send_ghosts() {
  if (around_.grid.has_exchanges()) ghosts_.start_update(store_);
}

void Particles::receive_ghosts() {
  if (around_.grid.has_exchanges()) ghosts_.finish_update(store_);
}

}  // namespace seston
