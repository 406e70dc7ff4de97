// The schedule of a time step. Each exchange is started before work that does not need it, and
// finished after that work is queued, so that messages travel while kernels run.
#include <utility>

#include "src/engine/parts.hpp"
#include "src/engine/passes.hpp"

namespace seston {

void Engine::Parts::take_step(bool weighs) {
  keep_lists_valid();
  const Step step = coming(weighs);
  if (coupling) {
    move_in_fluid(step);
  } else if (particles) {
    move_alone(step);
  }
  ++clock.step;
  if (!particles) sliding.recentre(clock.step);
  if (fluid && clock.step % model.fluid->substeps == 0) {
    fluid->advance(step);
    fluid->set_slide(sliding.after(clock.step).cells);
  } else if (coupling) {
    fluid->send_halo();
  }

  // The ranks agree on what comes next while the device is busy with the fluid.
  constexpr int fluid_listens_every = 64;
  if (particles) moved->wait();
  if (!particles && clock.step % fluid_listens_every != 0) return;
  const Watch::News news = watch.listen();
  if (news.has_fault) settle();
  lists_stale = news.lists_stale;
}

void Engine::Parts::move_in_fluid(const Step& step) {
  if (clock.step > 0 && clock.step % census_period == 0)
    clock.coupling_passes = coupling->count_passes(present());
  if (!model.swimmers.empty()) coupling->push_tails(step);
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
  particles->end_step();
}

void Engine::Parts::move_alone(const Step& step) {
  if (!model.swimmers.empty()) fields->swim(step, FluidView<float>{}, nullptr);
  fields->kick(step);
  if (bodies) {
    bodies->begin_step(step);
    bodies->rub(FrictionPass<float>{}, step);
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
  return {.alarm = watch.alarm(clock.step),
          .noise_step = static_cast<std::uint64_t>(steps_taken),
          .time = double(clock.step) * model.step,
          .kick = steps_taken == 0 ? 0 : model.step / 2,
          .shear = sliding.after(clock.step),
          .walls = walls ? walls->table(false) : WallTable{}};
}

Step Engine::Parts::coming(bool weighs) const {
  Step step = present();
  step.alarm = watch.alarm(clock.step + 1);
  // Velocities are stored just after friction, except at the very start, where they need half
  // a kick less.
  step.kick += model.step / 2;
  step.weighs = weighs;
  if (walls) step.walls = walls->table(weighs);
  return step;
}

}  // namespace seston
