// Hands an engine's particles to the host, in id order.
#include <algorithm>
#include <limits>

#include "kernels/particles/reorder.hpp"
#include "kernels/particles/totals.hpp"
#include "src/engine/parts.hpp"

namespace seston {
namespace {

/// Fills in what particles and bodies have in common, and lets `complete` do the rest of a row.
template <class State, class Complete>
void fill_rows(ParticleFrame& frame, const Model& model, std::span<const State> states,
               const Complete& complete) {
  frame.id.resize(states.size());
  frame.type.resize(states.size());
  frame.position.resize(states.size());
  frame.velocity.resize(states.size());
  frame.image.resize(states.size());
  cpu::parallel_for(states.size(), cpu::min_items_per_thread, [&](Index first, Index end) {
    const double velocity_unit = model.units.velocity();
    for (Index i = first; i < end; ++i) {
      frame.position[i] = model.position_of(states[i].position);
      frame.velocity[i] = states[i].velocity * velocity_unit;
      frame.image[i] = states[i].image;
      complete(i, states[i]);
    }
  });
}

/// What a body would gain if it were taken back to the box that it began in.
Double3 image_velocity(const Model& model, const BodyState& body) {
  return {body.image.y * model.shear_velocity.value_or(0), 0, 0};
}

}  // namespace

void Engine::Parts::export_states(bool with_kick, const Index* places, Index count,
                                  ParticleState* states) const {
  const bool reports_held = with_kick && clock.holds_velocities;
  Step step = present();
  step.kick = with_kick && !reports_held ? step.kick : 0;
  for_each(
      domain.device, count,
      ExportStates{particles->motion(step), places, states, clock.holds_velocities, reports_held});
  if (!with_kick || reports_held) return;
  fields->kick(step, places, count, states);
  if (bodies) for_each(domain.device, count, MoveStates{bodies->arrays(step), places, states});
}

void Engine::Parts::prepare_export() {
  update_lists();
  if (bodies) bodies->complete(present());
}

void Engine::Parts::hold_velocities() {
  prepare_export();
  const Index count = particles->store().own_count();
  const Buffer<ParticleState> states(domain.device, count);
  export_states(true, nullptr, count, states.data());
  for_each(domain.device, count,
           HoldVelocities{states.data(), particles->store().arrays().column<HeldVelocityColumn>()});
  for (const BodyState& body : bodies ? bodies->completed().download() : std::vector<BodyState>{}) {
    for (const Double3& held : {body.velocity + image_velocity(model, body), spin_of(body)})
      clock.held_bodies.insert(clock.held_bodies.end(), {held.x, held.y, held.z});
  }
  domain.device.wait();
  clock.holds_velocities = true;
}

void Engine::Parts::download_states(bool with_kick, const Index* places,
                                    std::span<ParticleState> states) {
  const auto count = static_cast<Index>(states.size());
  const Buffer<ParticleState> batch(domain.device, std::min(count, particle_batch));
  for (Index first = 0; first < count; first += particle_batch) {
    const Index size = std::min(particle_batch, count - first);
    export_states(with_kick, places + first, size, batch.data());
    batch.download(states.subspan(first, size));
  }
  synchronize();
}

std::vector<ParticleState> Engine::Parts::states_in_rows(bool with_kick) {
  std::vector<ParticleState> states(particles->store().own_count());
  download_states(with_kick, particles->store().id_order().data(), states);
  if (!rows) rows.emplace(ranks, states);
  return rows->deliver(std::move(states), &ParticleState::id);
}

ParticleFrame Engine::particle_frame(ParticleFrame frame) {
  Parts& parts = *parts_;
  if (!parts.particles) return {};
  parts.prepare_export();
  std::vector<ParticleState> delivered;
  std::span<ParticleState> states;
  if (parts.ranks.size() > 1) {
    states = delivered = parts.states_in_rows(true);
    frame.first_row = parts.rows->first_row();
  } else {  // pinned memory that is kept saves most of the time
    parts.frame_states.reserve(model().particle_count);
    states = {parts.frame_states.data(), std::size_t(model().particle_count)};
    parts.download_states(true, parts.particles->store().id_order().data(), states);
  }

  frame.heading.resize(model().swimmers.empty() ? 0 : states.size());
  fill_rows(frame, model(), std::span<const ParticleState>(states),
            [&](Index i, const ParticleState& state) {
              frame.id[i] = state.id;
              frame.type[i] = state.type;
              if (!frame.heading.empty())
                frame.heading[i] = state.body == 0 ? state.director.as<double>() : Double3{};
            });
  return frame;
}

std::vector<BodyState> Engine::bodies() const {
  return parts_->bodies ? parts_->bodies->stored().download() : std::vector<BodyState>{};
}

ParticleFrame Engine::body_frame() {
  Parts& parts = *parts_;
  ParticleFrame frame;
  if (!parts.bodies) return frame;
  parts.prepare_export();
  if (parts.ranks.rank() > 0) return frame;
  const std::vector<BodyState> bodies = parts.bodies->completed().download();
  frame.orientation.resize(bodies.size());
  frame.angular_velocity.resize(bodies.size());
  fill_rows(frame, model(), std::span(bodies), [&](Index i, const BodyState& body) {
    frame.id[i] = i + 1;
    frame.type[i] = body.source;
    frame.orientation[i] = body.orientation;
    const std::vector<double>& held = parts.clock.held_bodies;
    frame.angular_velocity[i] =
        (held.empty() ? spin_of(body) : vector_at(held, 6 * i + 3)) / units().time;
    if (!held.empty())
      frame.velocity[i] =
          (vector_at(held, 6 * i) - image_velocity(model(), body)) * units().velocity();
  });
  return frame;
}

std::vector<ParticleState> Engine::particle_states() {
  if (!parts_->particles) return {};
  observe();  // a state with a broken bond must not replace a good one
  return parts_->states_in_rows(false);
}

ParticleCounts Engine::count_particles() {
  if (!parts_->particles) return {};
  ParticleCounts counts = parts_->particles->counts();
  counts.columns[ParticleColumns::index<HeldVelocityColumn>] = clock().holds_velocities;
  return counts;
}

void Engine::save_particles(std::size_t most, const std::function<void(LocalSnapshot)>& take) {
  Parts& parts = *parts_;
  if (!parts.particles) return;
  observe();  // a state with a broken bond must not replace a good one
  const ParticleStore& store = parts.particles->store();
  const Buffer<Index> order = store.id_order();
  Index first = 0;
  for (ParticleId last_id = -1; last_id < max_particle_id;) {
    std::vector<ParticleState> states(std::min<std::size_t>(most, store.own_count() - first));
    parts.download_states(false, order.data() + first, states);
    const bool has_more = first + states.size() < store.own_count();
    last_id = parts.ranks.min(has_more ? states.back().id : max_particle_id);
    states.erase(std::ranges::upper_bound(states, last_id, {}, &ParticleState::id), states.end());
    BondedGroups groups = store.groups(order.data() + first, states.size());
    first += states.size();

    const IdRows rows(parts.ranks, states);
    take({rows.deliver(std::move(states), &ParticleState::id), rows.deliver(std::move(groups)),
          last_id == max_particle_id ? bodies() : std::vector<BodyState>{}});
  }
}

LocalSnapshot Engine::save_particles() {
  LocalSnapshot all;
  save_particles(std::numeric_limits<Index>::max(),
                 [&](LocalSnapshot share) { all = std::move(share); });
  return all;
}

}  // namespace seston
