// The time step. Each exchange is started before work that does not need it, and finished after
// that work is queued, so that messages travel while kernels run.
#include <algorithm>
#include <utility>

#include "src/config/coupling_iterations.hpp"
#include "src/engine/engine.hpp"

namespace seston {

namespace {

/// Only particles and rounding feed the staggered momentum after the first step, and slowly.
constexpr int staggered_period = 1024;

/// Without particles, the ranks look for faults only once in so many steps.
constexpr int fault_check_period = 64;

/// Appends a step's sums to `history`, and drops those of its oldest step.
void remember(const std::vector<double>& sums, std::vector<double>& history) {
  std::ranges::copy(sums, std::shift_left(history.begin(), history.end(), std::ssize(sums)));
}

}  // namespace

// The numbers are those of "A time step" in docs/method.md.
void Engine::time_step(const Step& step) {
  if (particles) {
    // With substeps, particles and fluid exchange momentum only in the middle one.
    const bool is_coupled = coupling && step.has_friction;
    // One kernel does 1 to 5 for each free particle, unless its friction depends on other kernels.
    const bool is_fused = !is_coupled || (clock.coupling_iterations == 1 && !walls && !bodies);

    // 1. Compute forces. 2. Kick. 3. Drift half a step.
    propel_swimmers(step);
    fields->kick(step);  // all forces but pairs and bonds
    if (bodies) bodies->begin_step(step);
    if (!is_fused) coupling->compute_forces_kick_and_drift(step);

    // 4. Apply friction and noise. 5. Drift half a step.
    if (!is_fused) coupling->apply_friction_and_drift(clock.coupling_iterations, step);
    if (bodies && !fluid) bodies->apply_friction(FrictionIteration<float>{}, step);
    if (bodies) bodies->end_step(step);

    // 1 to 5, fused.
    if (!is_coupled) {
      integrate(Part::boundary, step);
      particles->send_ghosts(step);
      integrate(Part::interior, step);
    } else if (is_fused) {
      integrate(Part::interior, step);
      fluid->receive_halo();
      integrate(Part::boundary, step);
      fields->anchors().add_friction(step);
    }
    moved->record(Stream::compute);

    // 6. Spread the opposite of the friction's impulses onto the fluid.
    if (is_coupled) {
      particles->send_ghosts(step);
      coupling->spread(Part::interior);
      particles->receive_ghosts();
      coupling->spread(Part::boundary);
      coupling->finish_tails(step);
    } else {
      particles->receive_ghosts();
    }
    particles->end_step();
    if (step.sums_friction) record_friction_impulse();
  }

  // 7. Collide and stream, and send the halo.
  ++clock.step;
  if (fluid && clock.step % model.substeps() == 0) fluid->advance(step);
}

void Engine::advance(std::int64_t steps) {
  for (std::int64_t left = steps; left > 0; --left) {
    if (particles && left < model.substeps() && clock.step % model.substeps() == 0)
      hold_velocities();
    const Step step = prepare_step(left);
    time_step(step);
    finish_step(step);
  }
  synchronize();
}

Step Engine::prepare_step(std::int64_t steps_left) {
  update_lists();
  Step step = present();
  step.flags = error_monitor.flags(clock.step + 1);
  // Velocities are stored just after friction, except at the very start, where they are complete.
  step.kick += model.step - model.completing_kick();
  step.has_friction = model.steps_since_friction(clock.step + 1) == 0;
  step.sums_forces =
      (walls || bodies || !clock.anchor_loads.empty()) && steps_left <= model.force_average_steps();
  step.sums_friction = coupling && step.has_friction && steps_left <= model.substeps() &&
                       model.has_drifting_particles();
  if (walls && step.sums_forces) step.walls.loads = walls->reset_force_sums();

  if (fluid && clock.step % (std::int64_t{staggered_period} * model.substeps()) == 0) {
    const Double3 before = fluid->staggered_momentum();
    clock.staggered_momentum = {before.x, before.y, before.z};
  }
  if (step.sums_friction) momentum_before_friction_ = fluid_sums->stored_momentum();
  const std::int64_t fluid_step = clock.step / model.substeps();
  if (coupling && step.has_friction && fluid_step > 0 && fluid_step % overlap_period == 0)
    clock.coupling_iterations = coupling->count_iterations(present());
  return step;
}

void Engine::propel_swimmers(const Step& step) {
  if (model.swimmers.empty()) return;
  if (!fluid) return fields->swim(step, FluidView<float>{}, nullptr, {});
  // The fluid gets the opposite of the thrust of all kicks until the next friction.
  if (step.has_friction) coupling->push_tails(step, 1 - model.step + step.kick - step.thrust_kick);
}

void Engine::integrate(Part part, const Step& step) {
  if (coupling && step.has_friction) return coupling->move(part, step);
  model.is_plain() && !model.shear_velocity
      ? particles->move<Scope::plain>(part, LangevinMedium{}, step)
      : particles->move<Scope::full>(part, LangevinMedium{}, step);
}

void Engine::record_friction_impulse() {
  const Double3 impulse = fluid_sums->stored_momentum() - momentum_before_friction_;
  clock.friction_impulse = {impulse.x, impulse.y, impulse.z};
}

void Engine::finish_step(const Step& step) {
  if (!particles) lees_edwards.recentre(clock.step);
  if (fluid && clock.step % model.substeps() == 0) {
    fluid->set_slide(lees_edwards.after(clock.step).cells);
    clock.holds_velocities = false;
    clock.held_bodies.clear();
    check_fluid();
  }

  // The ranks agree on faults and on stale lists while the device is busy with the fluid.
  if (particles) moved->wait();
  if (particles || clock.step % fault_check_period == 0) {
    const ErrorMonitor::Status status = error_monitor.poll();
    if (status.has_fault) synchronize();
    lists_stale = status.lists_stale;
  }

  if (!step.sums_forces) return;
  synchronize();
  if (walls) remember(walls->loads(), clock.wall_loads);
  if (bodies) remember(bodies->virial(), clock.rigid_virial);
  if (!clock.anchor_loads.empty()) remember(fields->anchors().loads(), clock.anchor_loads);
}

/// Removes the staggered momentum and probes the flow, each in the steps in which it is due.
void Engine::check_fluid() {
  if (const auto before = std::exchange(clock.staggered_momentum, {}); !before.empty())
    fluid->remove_staggered_momentum(vector_at(before, 0));
  if (!monitor || !FlowMonitor::is_due(clock.step / model.substeps())) return;
  synchronize();
  monitor->check(present(), clock.compression);
  clock.is_stabilized = fluid->is_stabilized();
}

void Engine::update_lists() {
  if (!particles || !std::exchange(lists_stale, false)) return;
  if (fluid) fluid->receive_halo();
  lees_edwards.recentre(clock.step);
  particles->rebuild(present());
  if (bodies) bodies->rebuild();
  if (coupling) coupling->rebuild();
  ++rebuilds;
}

void Engine::synchronize() {
  if (fluid) fluid->receive_halo();
  error_monitor.check();
}

Step Engine::present() const {
  const std::int64_t steps_taken = clock.noise_offset + clock.step;
  const int until_friction = model.substeps() - 1 - model.steps_since_friction(clock.step);
  const bool had_friction = steps_taken >= model.substeps() - until_friction;
  const double kick = steps_taken == 0 ? 0 : model.completing_kick();
  return {.flags = error_monitor.flags(clock.step),
          .noise_step = static_cast<std::uint64_t>(steps_taken),
          .time = double(clock.step) * model.step,
          .kick = kick,
          .thrust_kick =
              had_friction ? until_friction * model.step : kick - double(steps_taken) * model.step,
          .shear = lees_edwards.after(clock.step),
          .walls = walls ? walls->table() : WallTable{}};
}

Step Engine::coming_fluid_step() const {
  Step step = present();
  step.noise_step += model.substeps() - 1 - clock.step % model.substeps();
  return step;
}

}  // namespace seston
