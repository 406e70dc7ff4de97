// The schedule of a time step. Each exchange is started before work that does not need it, and
// finished after that work is queued, so that messages travel while kernels run.
#include "src/engine/parts.hpp"
#include "src/engine/passes.hpp"

namespace seston {

void Engine::Parts::take_step(bool weighs) {
  // Velocities are stored just after friction, except at the very start, where they need half
  // a kick less.
  const Step step{watch.alarm(clock.step + 1), present().noise_step, present().kick + 0.5,
                  walls ? walls->table(weighs) : WallTable{}};

  keep_lists_valid();
  if (particle_walls) particle_walls->repel(step);
  if (coupling) {
    move_in_fluid(step);
  } else if (particles) {
    move_alone(step);
  }
  if (fluid) fluid->advance(step);
  ++clock.step;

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

  if (clock.coupling_passes == 1 && !walls) {
    coupling->move(Part::interior, step);
    fluid->receive_halo();
    coupling->move(Part::boundary, step);
  } else {
    coupling->move_in_stages(clock.coupling_passes, step);
  }
  moved->place(Lane::compute);

  particles->send_ghosts();
  coupling->spread(Part::interior);
  particles->receive_ghosts();
  coupling->spread(Part::boundary);
  particles->end_step();
}

void Engine::Parts::move_alone(const Step& step) {
  particles->move(Part::boundary, StillMedium{}, step);
  particles->send_ghosts();
  particles->move(Part::interior, StillMedium{}, step);
  moved->place(Lane::compute);
  particles->receive_ghosts();
  particles->end_step();
}

void Engine::Parts::keep_lists_valid() {
  if (!particles || !std::exchange(lists_stale, false)) return;
  if (fluid) fluid->receive_halo();
  particles->rebuild(present());
  if (coupling) coupling->rebuild();
  ++rebuilds;
}

void Engine::Parts::settle() {
  if (fluid) fluid->receive_halo();
  watch.check();
}

Step Engine::Parts::present() const {
  return {watch.alarm(clock.step), static_cast<std::uint64_t>(clock.noise_offset + clock.step),
          clock.noise_offset + clock.step == 0 ? 0 : 0.5,
          walls ? walls->table(false) : WallTable{}};
}

}  // namespace seston
