// Stepping a simulation through its list of actions, and looking at it.
#include "seston/simulation.hpp"

#include <fmt/format.h>

#include <utility>

#include "src/analysis/measurements.hpp"
#include "src/analysis/observables.hpp"
#include "src/engine/engine.hpp"
#include "src/simulation/impl.hpp"

namespace seston {

Trigger every(std::int64_t period, std::int64_t first) {
  if (period < 0) throw InputError(fmt::format("a trigger's period cannot be {}", period));
  return [period, first](std::int64_t step) {
    if (first > step) step = first - 1;
    return period == 0 ? never : step - step % period + std::min(period, never - step);
  };
}

Simulation::Simulation(std::unique_ptr<Impl> made) : impl_(std::move(made)) {
  add_action([&self = *impl_](std::int64_t now) { return self.measurements->next_sample(now); },
             [](Simulation& simulation) { simulation.impl().measurements->sample(); });
}

Simulation::Simulation(const Case& settings, const Placement& placement)
    : Simulation(settings, Context::world(placement)) {}

Simulation Simulation::resume(const std::filesystem::path& checkpoint, const Placement& placement) {
  return resume(checkpoint, Context::world(placement));
}

Simulation Simulation::new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                                 const Placement& placement) {
  return new_stage(settings, checkpoint, Context::world(placement));
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

// Every call that may use the device passes through here.
Simulation::Impl& Simulation::impl() const {
  impl_->context.binding().activate();
  return *impl_;
}

const Case& Simulation::settings() const { return impl_->record.resolved.settings; }

std::int64_t Simulation::step() const { return impl_->engine->clock.step; }

void Simulation::advance(std::int64_t steps) {
  if (steps < 0) throw InputError(fmt::format("cannot advance by {} steps", steps));
  Impl& self = *impl_;
  // An action may call advance() after an earlier action has called stop().
  const bool was_stopping = std::exchange(self.is_stopping, false);
  while (steps > 0 && !self.is_stopping) {
    std::int64_t stretch = steps;
    std::vector<int> due;
    for (const auto& [number, scheduled] : self.actions) {
      const std::int64_t next = scheduled->trigger(step());
      if (next <= step())
        throw InputError(
            fmt::format("a trigger returned {}, which is not after step {}", next, step()));
      if (next - step() < stretch) due.clear();
      stretch = std::min(stretch, next - step());
      if (next - step() == stretch) due.push_back(number);
    }
    impl().engine->advance(stretch);
    steps -= stretch;
    for (const int number : due) {
      // An action may remove any other, or itself.
      if (self.actions.contains(number)) std::shared_ptr(self.actions[number])->action(*this);
    }
    if (!due.empty()) self.is_stopping = self.ranks.max(int{self.is_stopping}) == 1;
  }
  self.is_stopping |= was_stopping;
}

int Simulation::add_action(Trigger trigger, Action action) {
  if (!trigger || !action) throw InputError("add_action needs both a trigger and an action");
  impl_->actions[impl_->actions_added] = std::make_shared<Impl::Scheduled>(
      Impl::Scheduled{.trigger = std::move(trigger), .action = std::move(action)});
  return impl_->actions_added++;
}

void Simulation::remove_action(int number) {
  // Number 0 samples the averages.
  if (number == 0 || impl_->actions.erase(number) == 0)
    throw InputError(fmt::format("there is no action {} to remove", number));
}

void Simulation::stop() { impl_->is_stopping = true; }

Observables Simulation::observe() { return seston::observe(*impl().measurements); }

std::vector<CorrelationsAtLag> Simulation::correlations() const {
  const auto& sums = impl_->measurements->correlations;
  return sums ? sums->means() : std::vector<CorrelationsAtLag>{};
}

std::vector<ProfileBin> Simulation::profile() const {
  const auto& sums = impl_->measurements->profile;
  return sums ? sums->means() : std::vector<ProfileBin>{};
}

ParticleFrame Simulation::particles(ParticleFrame recycled) {
  return impl().engine->particle_frame(std::move(recycled));
}

ParticleFrame Simulation::bodies() { return impl().engine->body_frame(); }

Region Simulation::fluid_block() const { return impl_->engine->fluid_region(); }

FluidFrame Simulation::fluid() { return fluid(fluid_block()); }

FluidFrame Simulation::fluid(const Region& part) {
  if (part.volume() != 0 && overlap(part, fluid_block()).volume() != part.volume())
    throw InputError("fluid(part) needs a part of this rank's fluid_block()");
  return impl().engine->fluid_frame(part);
}

Double3 Simulation::position_of(const FixedPosition& position) const {
  return impl_->engine->model.position_of(position);
}

FixedPosition Simulation::to_fixed_point(const Double3& position, Int3& image) const {
  const Model& model = impl_->engine->model;
  for (int a = 0; a < 3; ++a) {
    const double boxes = (position[a] - model.case_origin[a]) / model.case_box[a];
    const bool is_valid = model.periodic[a] ? std::abs(boxes) < 1e9 : boxes >= 0 && boxes < 1;
    if (!is_valid) return {-1, -1, -1};  // restore() refuses it, on every rank
  }
  return model.to_fixed_point(position, image);
}

}  // namespace seston
