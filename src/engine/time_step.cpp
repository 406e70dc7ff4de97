// The schedule of a time step. Each exchange is started before work that does not need it, and
// finished after that work is queued, so that messages travel while kernels run.
#include <utility>

#include "src/engine/parts.hpp"
#include "src/engine/passes.hpp"

namespace seston {

namespace {

/// Only particles and rounding feed the staggered momentum after the first step, and slowly.
constexpr int staggered_period = 1024;

}  // namespace

void Engine::Parts::take_step(bool weighs, bool sums_friction) {
  keep_lists_valid();
  const Step step = coming(weighs);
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
  if (!particles) sliding.recentre(clock.step);
  if (fluid && clock.step % model.substeps() == 0) advance_fluid(step);

  // The ranks agree on what comes next while the device is busy with the fluid.
  constexpr int fluid_listens_every = 64;
  if (particles) moved->wait();
  if (!particles && clock.step % fluid_listens_every != 0) return;
  const Watch::News news = watch.listen();
  if (news.has_fault) settle();
  lists_stale = news.lists_stale;
}

void Engine::Parts::advance_fluid(const Step& step) {
  fluid->advance(step);
  fluid->set_slide(sliding.after(clock.step).cells);
  clock.holds_velocities = false;
  clock.held_bodies.clear();
  if (const auto before = std::exchange(clock.staggered_momentum, {}); !before.empty())
    fluid->remove_staggered_momentum(vector_at(before, 0));
  if (!monitor || !FlowMonitor::is_due(clock.step / model.substeps())) return;
  settle();
  monitor->check(present(), clock.compression);
  clock.is_stabilized = fluid->is_stabilized();
}

void Engine::Parts::move_in_fluid(const Step& step) {
  if (const std::int64_t fluid_step = clock.step / model.substeps();
      fluid_step > 0 && fluid_step % census_period == 0)
    clock.coupling_passes = coupling->count_passes(present());
  // The fluid gets the thrust of all kicks until the next friction.
  if (!model.swimmers.empty())
    coupling->push_tails(step, 1 - model.step + step.kick - step.thrust_kick);
  fields->kick(step);
  if (clock.coupling_passes == 1 && !walls && !bodies) {
    coupling->move(Part::interior, step);
    fluid->receive_halo();
    coupling->move(Part::boundary, step);
    fields->anchors().add_friction(step);
  } else {
    coupling->move_in_stages(clock.coupling_passes, step);
  }
  moved->place(Lane::compute);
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
    if (step.has_friction) bodies->rub(FrictionPass<float>{}, step);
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
  moved->place(Lane::compute);
  particles->receive_ghosts();
  particles->end_step();
}

void Engine::Parts::keep_lists_valid() {
  if (!particles || !std::exchange(lists_stale, false)) return;
  if (fluid) fluid->receive_halo();
  sliding.recentre(clock.step);
  particles->rebuild(present());
  if (bodies) bodies->rebuild();
  if (coupling) coupling->rebuild();
  ++rebuilds;
}

void Engine::Parts::settle() {
  if (fluid) fluid->receive_halo();
  watch.check();
}

Step Engine::Parts::present() const {
  const std::int64_t steps_taken = clock.noise_offset + clock.step;
  const int until_friction = model.substeps() - 1 - model.steps_since_friction(clock.step);
  const bool had_friction = steps_taken >= model.substeps() - until_friction;
  const double kick = steps_taken == 0 ? 0 : model.completing_kick();
  return {.alarm = watch.alarm(clock.step),
          .noise_step = static_cast<std::uint64_t>(steps_taken),
          .time = double(clock.step) * model.step,
          .kick = kick,
          .thrust_kick =
              had_friction ? until_friction * model.step : kick - double(steps_taken) * model.step,
          .shear = sliding.after(clock.step),
          .walls = walls ? walls->table(false) : WallTable{}};
}

Step Engine::Parts::coming(bool weighs) const {
  Step step = present();
  step.alarm = watch.alarm(clock.step + 1);
  // Velocities are stored just after friction, except at the very start, where they are complete.
  step.kick += model.step - model.completing_kick();
  step.has_friction = model.steps_since_friction(clock.step + 1) == 0;
  step.weighs = weighs;
  if (walls) step.walls = walls->table(weighs);
  return step;
}

Step Engine::Parts::coming_fluid_step() const {
  Step step = present();
  step.noise_step += model.substeps() - 1 - clock.step % model.substeps();
  return step;
}

}  // namespace seston
