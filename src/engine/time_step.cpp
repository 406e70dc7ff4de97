// The schedule of a time step. Each exchange is started before work that does not need it, and
// finished after that work is queued, so that messages travel while kernels run.
#include <utility>

#include "src/config/coupling_iterations.hpp"
#include "src/engine/parts.hpp"

namespace seston {

namespace {

/// Only particles and rounding feed the staggered momentum after the first step, and slowly.
constexpr int staggered_period = 1024;

}  // namespace

void Engine::Parts::take_step(bool sums_forces, bool sums_friction) {
  update_lists();
  const Step step = coming(sums_forces);
  if (fluid && clock.step % (std::int64_t{staggered_period} * model.substeps()) == 0) {
    const Double3 before = fluid->staggered_momentum();
    clock.staggered_momentum = {before.x, before.y, before.z};
  }
  if (coupling && step.has_friction) {
    const Double3 before = sums_friction ? fluid_sums->stored_momentum() : Double3{};
    move_in_fluid(step);
    if (sums_friction) {
      const Double3 impulse = fluid_sums->stored_momentum() - before;
      clock.friction_impulse = {impulse.x, impulse.y, impulse.z};
    }
  } else if (particles) {
    move_alone(step);
  }
  ++clock.step;
  if (!particles) lees_edwards.recentre(clock.step);
  if (fluid && clock.step % model.substeps() == 0) advance_fluid(step);

  // The ranks agree on what comes next while the device is busy with the fluid.
  constexpr int fluid_listens_every = 64;
  if (particles) moved->wait();
  if (!particles && clock.step % fluid_listens_every != 0) return;
  const ErrorMonitor::News news = error_monitor.listen();
  if (news.has_fault) synchronize();
  lists_stale = news.lists_stale;
}

void Engine::Parts::advance_fluid(const Step& step) {
  fluid->advance(step);
  fluid->set_slide(lees_edwards.after(clock.step).cells);
  clock.holds_velocities = false;
  clock.held_bodies.clear();
  if (const auto before = std::exchange(clock.staggered_momentum, {}); !before.empty())
    fluid->remove_staggered_momentum(vector_at(before, 0));
  if (!monitor || !FlowMonitor::is_due(clock.step / model.substeps())) return;
  synchronize();
  monitor->check(present(), clock.compression);
  clock.is_stabilized = fluid->is_stabilized();
}

void Engine::Parts::move_in_fluid(const Step& step) {
  if (const std::int64_t fluid_step = clock.step / model.substeps();
      fluid_step > 0 && fluid_step % overlap_period == 0)
    clock.coupling_iterations = coupling->count_iterations(present());
  // The fluid gets the thrust of all kicks until the next friction.
  if (!model.swimmers.empty())
    coupling->push_tails(step, 1 - model.step + step.kick - step.thrust_kick);
  fields->kick(step);
  if (clock.coupling_iterations == 1 && !walls && !bodies) {
    coupling->move(Part::interior, step);
    fluid->receive_halo();
    coupling->move(Part::boundary, step);
    fields->anchors().add_friction(step);
  } else {
    coupling->move_in_stages(clock.coupling_iterations, step);
  }
  moved->record(Stream::compute);
  particles->send_ghosts(step);
  coupling->spread(Part::interior);
  particles->receive_ghosts();
  coupling->spread(Part::boundary);
  coupling->finish_tails(step);
  particles->end_step();
}

void Engine::Parts::move_alone(const Step& step) {
  if (!model.swimmers.empty() && !fluid) fields->swim(step, FluidView<float>{}, nullptr, {});
  fields->kick(step);
  if (bodies) {
    bodies->begin_step(step);
    if (step.has_friction) bodies->apply_friction(FrictionIteration<float>{}, step);
    bodies->end_step(step);
  }
  const auto move = [&](Part part) {
    model.is_plain() && !model.shear_velocity
        ? particles->move<Scope::plain>(part, StillMedium{}, step)
        : particles->move<Scope::full>(part, StillMedium{}, step);
  };
  move(Part::boundary);
  particles->send_ghosts(step);
  move(Part::interior);
  moved->record(Stream::compute);
  particles->receive_ghosts();
  particles->end_step();
}

void Engine::Parts::update_lists() {
  if (!particles || !std::exchange(lists_stale, false)) return;
  if (fluid) fluid->receive_halo();
  lees_edwards.recentre(clock.step);
  particles->rebuild(present());
  if (bodies) bodies->rebuild();
  if (coupling) coupling->rebuild();
  ++rebuilds;
}

void Engine::Parts::synchronize() {
  if (fluid) fluid->receive_halo();
  error_monitor.check();
}

Step Engine::Parts::present() const {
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

Step Engine::Parts::coming(bool sums_forces) {
  Step step = present();
  step.flags = error_monitor.flags(clock.step + 1);
  // Velocities are stored just after friction, except at the very start, where they are complete.
  step.kick += model.step - model.completing_kick();
  step.has_friction = model.steps_since_friction(clock.step + 1) == 0;
  step.sums_forces = sums_forces;
  if (walls && sums_forces) step.walls.loads = walls->reset_force_sums();
  return step;
}

Step Engine::Parts::coming_fluid_step() const {
  Step step = present();
  step.noise_step += model.substeps() - 1 - clock.step % model.substeps();
  return step;
}

}  // namespace seston
