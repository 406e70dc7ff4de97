// Copies an engine's state to the host, with the particles in id order.
#include <algorithm>
#include <limits>

#include "kernels/particles/reorder.hpp"
#include "kernels/particles/totals.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/fluid_transfer.hpp"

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

/// The shear velocity of a body's periodic image, relative to the box that the body began in.
Double3 image_velocity(const Model& model, const BodyState& body) {
  return {body.image.y * model.shear_velocity.value_or(0), 0, 0};
}

}  // namespace

void Engine::export_states(bool with_kick, const Index* indices, Index count,
                           ParticleState* states) const {
  const bool reports_held = with_kick && clock.holds_velocities;
  Step step = present();
  step.kick = with_kick && !reports_held ? step.kick : 0;
  for_each(domain.device, count,
           ExportStates{.motion = particles->motion(step),
                        .order = indices,
                        .states = states,
                        .holds_velocities = clock.holds_velocities,
                        .reports_held = reports_held});
  if (!with_kick || reports_held) return;
  fields->kick(step, indices, count, states);
  if (bodies)
    for_each(domain.device, count, SetBeadVelocities{bodies->arrays(step), indices, states});
}

void Engine::prepare_export() {
  update_lists();
  if (bodies) bodies->complete(present());
}

void Engine::hold_velocities() {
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

void Engine::download_states(bool with_kick, const Index* indices,
                             std::span<ParticleState> states) {
  const auto count = static_cast<Index>(states.size());
  const Buffer<ParticleState> batch(domain.device, std::min(count, particle_batch));
  for (Index first = 0; first < count; first += particle_batch) {
    const Index size = std::min(particle_batch, count - first);
    export_states(with_kick, indices + first, size, batch.data());
    batch.download(states.subspan(first, size));
  }
  synchronize();
}

std::vector<ParticleState> Engine::states_in_rows(bool with_kick) {
  std::vector<ParticleState> states(particles->store().own_count());
  download_states(with_kick, particles->store().id_order().data(), states);
  if (!rows) rows.emplace(ranks, states);
  return rows->deliver(std::move(states), &ParticleState::id);
}

ParticleFrame Engine::particle_frame(ParticleFrame frame) {
  if (!particles) return {};
  prepare_export();
  std::vector<ParticleState> delivered;
  std::span<ParticleState> states;
  if (ranks.size() > 1) {
    states = delivered = states_in_rows(true);
    frame.first_row = rows->first_row();
  } else {  // reusing pinned memory saves most of the time
    frame_states.reserve(model.particle_count);
    states = {frame_states.data(), std::size_t(model.particle_count)};
    download_states(true, particles->store().id_order().data(), states);
  }

  frame.heading.resize(model.swimmers.empty() ? 0 : states.size());
  fill_rows(frame, model, std::span<const ParticleState>(states),
            [&](Index i, const ParticleState& state) {
              frame.id[i] = state.id;
              frame.type[i] = state.type;
              if (!frame.heading.empty())
                frame.heading[i] = state.body == 0 ? state.director.as<double>() : Double3{};
            });
  return frame;
}

std::vector<BodyState> Engine::body_states() const {
  return bodies ? bodies->stored().download() : std::vector<BodyState>{};
}

ParticleFrame Engine::body_frame() {
  ParticleFrame frame;
  if (!bodies) return frame;
  prepare_export();
  if (ranks.rank() > 0) return frame;
  const std::vector<BodyState> states = bodies->completed().download();
  frame.orientation.resize(states.size());
  frame.angular_velocity.resize(states.size());
  fill_rows(frame, model, std::span(states), [&](Index i, const BodyState& body) {
    frame.id[i] = i + 1;
    frame.type[i] = body.source;
    frame.orientation[i] = body.orientation;
    const std::vector<double>& held = clock.held_bodies;
    frame.angular_velocity[i] =
        (held.empty() ? spin_of(body) : vector_at(held, 6 * i + 3)) / model.units.time;
    if (!held.empty())
      frame.velocity[i] =
          (vector_at(held, 6 * i) - image_velocity(model, body)) * model.units.velocity();
  });
  return frame;
}

std::vector<ParticleState> Engine::particle_states() {
  if (!particles) return {};
  observe();  // a state with a broken bond must not replace a good one
  return states_in_rows(false);
}

ParticleCounts Engine::count_particles() {
  if (!particles) return {};
  ParticleCounts counts = particles->counts();
  counts.columns[ParticleColumns::index<HeldVelocityColumn>] = clock.holds_velocities;
  return counts;
}

void Engine::save_particles(std::size_t max_per_rank,
                            const std::function<void(LocalSnapshot)>& take) {
  if (!particles) return;
  observe();  // a state with a broken bond must not replace a good one
  const ParticleStore& store = particles->store();
  const Buffer<Index> order = store.id_order();
  Index first = 0;
  for (ParticleId last_id = -1; last_id < max_particle_id;) {
    std::vector<ParticleState> states(
        std::min<std::size_t>(max_per_rank, store.own_count() - first));
    download_states(false, order.data() + first, states);
    const bool has_more = first + states.size() < store.own_count();
    last_id = ranks.min(has_more ? states.back().id : max_particle_id);
    states.erase(std::ranges::upper_bound(states, last_id, {}, &ParticleState::id), states.end());
    BondedGroups groups = store.groups(order.data() + first, states.size());
    first += states.size();

    const IdRows batch(ranks, states);
    take({batch.deliver(std::move(states), &ParticleState::id), batch.deliver(std::move(groups)),
          last_id == max_particle_id ? body_states() : std::vector<BodyState>{}});
  }
}

LocalSnapshot Engine::save_particles() {
  LocalSnapshot all;
  save_particles(std::numeric_limits<Index>::max(),
                 [&](LocalSnapshot share) { all = std::move(share); });
  return all;
}

Snapshot Engine::snapshot() {
  Snapshot state{save_particles()};
  if (fluid) save_slab(fluid->nodes(), fluid_region(), state.fluid);
  state.clock = clock;
  state.offset = lees_edwards.at(clock.step);
  state.units = model.units;
  return state;
}

}  // namespace seston
