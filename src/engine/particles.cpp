#include "src/engine/particles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seston {
namespace {

/// The most groups that any one particle is a member of. `members` is sorted.
std::int64_t max_memberships(const std::vector<GroupMember>& members) {
  std::int64_t most = 0;
  for (std::size_t k = 0, first = 0; k < members.size(); ++k) {
    if (members[k].particle != members[first].particle) first = k;
    most = std::max(most, std::int64_t(k - first + 1));
  }
  return most;
}

ParticleCounts count_all(const Model& model, const Communicator& ranks,
                         const LocalSnapshot& share) {
  ParticleCounts counts{.particles = model.particle_count, .columns = model.columns()};
  for (const BondedKind& kind : bonded_kinds)
    counts.group_members[kind] = ranks.sum(std::ssize(share.groups[kind]));
  return counts;
}

ParticleStore make_store(const Model& model, const Domain& domain, LocalSnapshot share) {
  share = send_to_owners(std::move(share), domain.ranks, domain.grid);
  if (!std::ranges::is_sorted(share.particles, {}, &ParticleState::id))
    std::ranges::sort(share.particles, {}, &ParticleState::id);
  std::int64_t max_words = 0;
  for (const BondedKind& kind : bonded_kinds) {
    // The order in which a particle's groups are summed must not depend on where they came from.
    std::vector<GroupMember>& members = share.groups[kind];
    if (!std::is_sorted(members.begin(), members.end())) std::sort(members.begin(), members.end());
    max_words += (kind.size - 1) * max_memberships(members);
  }
  return {domain.device,
          model.space,
          share,
          {.max_words = static_cast<Index>(domain.ranks.max(max_words)),
           .has_masks = model.fluid && model.solids,
           .columns = model.columns()}};
}

std::vector<TypeParams> without_friction(std::vector<TypeParams> types) {
  for (TypeParams& type : types) type.friction = type.noise = 0;
  return types;
}

/// The pair parameters, with their splines pointing into the device's copy.
std::vector<PairParams> pairs_with(const Model& model, const SplinePiece* spline) {
  std::vector<PairParams> pairs = model.pairs;
  for (PairParams& pair : pairs)
    if (auto* table = std::get_if<Tabulated>(&pair.potential))
      table->pieces = spline + (table->pieces - model.spline->data());
  return pairs;
}

}  // namespace

Particles::Particles(const Model& model, const Plan& plan, const Domain& domain,
                     LocalSnapshot share)
    : model_(model),
      plan_(plan),
      domain_(domain),
      frictionless_types_(domain.device, without_friction(model.types)),
      pairs_(domain.device, pairs_with(model, spline_.data())),
      field_{.pairs = pairs_.data(),
             .bonds = bonds_.data(),
             .type_count = static_cast<Index>(model.types.size()),
             .range_squared = float(model.pair_range) * float(model.pair_range),
             .scale = model.force_scale},
      counts_(count_all(model, domain.ranks, share)),
      store_(make_store(model, domain, std::move(share))),
      ghosts_(domain, model.fluid ? std::optional(LatticeMap(model.fluid->cells)) : std::nullopt) {}

void Particles::rebuild(const Step& step) {
  Device& device = domain_.device;
  const bool has_exchanges = domain_.grid.has_exchanges();
  // Lists reach a little further than the skin that particles may use up, to cover rounding.
  const auto skin = float(plan_.skin + 1e-4 * model_.pair_range);
  if (has_exchanges) {
    const Phase phase(device, "migration");
    // A particle that has skipped a block is passed on until it reaches its own.
    Index arrived = migration_.run(store_);
    while (plan_.may_skip_blocks && domain_.ranks.max(std::int64_t{arrived}) > 0)
      arrived = migration_.run(store_);
  }

  while (true) {
    lists_.sort(store_, cells_);
    if (has_exchanges) {
      const Phase phase(device, "choosing ghosts");
      Double3 width{};
      for (int a = 0; a < 3; ++a) width[a] = domain_.grid.is_exchanged(a) ? ghost_width_ : 0;
      if (width.x > 0) width.x += plan_.slack;
      ghosts_.choose(store_, model_.space.ticks(width), step.shear);
    }
    const ListCounters counted = lists_.search(store_, cells_, field_, skin);
    if (!store_.has_bonds()) break;
    const ParticleId missing =
        domain_.ranks.max(counted.partner_missing != 0 ? counted.missing_id : -1);
    if (missing < 0) break;

    // Some bond is longer than expected, so take more ghosts from now on.
    if (!has_exchanges || ghost_width_ >= plan_.widest_ghosts) {
      throw RunError(
          fmt::format("step {}: a bond of particle {} is longer than a rank's block is wide "
                      "({:.4g}). Check the bond's potential and run.dt, or use fewer ranks",
                      step.flags.step, missing, plan_.widest_ghosts * model_.units.length));
    }
    ghost_width_ = std::min(std::max(1.25 * ghost_width_, plan_.skin), plan_.widest_ghosts);
  }

  if (store_.has_bonds() && !std::exchange(has_been_listed_, true)) {
    for_each(device, store_.own_count(),
             CheckBondLengths{store_.arrays(), model_.space, bonds_.data(), step.flags});
  }
}

Motion Particles::motion(const Step& step) const {
  // Across a Lees-Edwards boundary, the growing offset uses up some of the skin.
  const double skin = plan_.skin - step.shear.since_rebuild;
  return {.forces = {.particles = store_.arrays(),
                     .space = model_.space,
                     .field = field_,
                     .groups = lists_.groups(),
                     .has_bonds = store_.has_bonds(),
                     .flags = step.flags},
          .types = (step.has_friction ? types_ : frictionless_types_).data(),
          .random = {model_.seed, Purpose::friction_noise, step.noise_step},
          .half_step = model_.step / 2,
          .kick = step.kick,
          .speed_limit = float(model_.speed_limit / model_.step),
          .clamps_speed = model_.clamps_speed,
          .half_skin_squared = float(skin * std::abs(skin) / 4),
          .shear = step.shear};
}

void Particles::send_ghosts(const Step& step) {
  if (domain_.grid.has_exchanges()) ghosts_.start_update(store_, step.shear);
}

void Particles::receive_ghosts() {
  if (domain_.grid.has_exchanges()) ghosts_.finish_update(store_);
}

}  // namespace seston
