// The public face of a System.
#include "seston/simulation.hpp"

#include <fmt/format.h>

#include "io/shared_files.hpp"
#include "src/run/system.hpp"
#include "src/run/world.hpp"

namespace seston {

Simulation::Simulation(std::unique_ptr<System> system) : system_(std::move(system)) {}

Simulation::Simulation(const Case& settings, const Placement& placement)
    : system_(System::fresh(settings, placement, world(placement.device))) {}

Simulation Simulation::resume(const std::filesystem::path& checkpoint, const Placement& placement) {
  const Checkpoint stored(checkpoint, world(placement.device));
  require_same_files(stored.record.given, stored,
                     "Put that file back, or use Simulation::new_stage to go on with this one.");
  return Simulation(System::resume(stored.record.given, stored, placement));
}

Simulation Simulation::new_stage(const Case& settings, const std::filesystem::path& checkpoint,
                                 const Placement& placement) {
  return Simulation(
      System::new_stage(settings, Checkpoint(checkpoint, world(placement.device)), placement));
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

const Case& Simulation::settings() const { return system_->settings(); }

std::int64_t Simulation::step() const { return system_->engine().step(); }

void Simulation::advance(std::int64_t steps) {
  if (steps < 0) throw InputError(fmt::format("cannot advance by {} steps", steps));
  system_->measurements().advance(steps);
}

Observables Simulation::observe() { return system_->measurements().observe(); }

std::vector<CorrelationsAtLag> Simulation::correlations() const {
  return system_->measurements().correlations();
}

std::vector<ProfileBin> Simulation::profile() const { return system_->measurements().profile(); }

ParticleFrame Simulation::particles() { return system_->engine().particle_frame(); }

ParticleFrame Simulation::bodies() { return system_->engine().body_frame(); }

FluidFrame Simulation::fluid() {
  Engine& engine = system_->engine();
  return settings().fluid ? engine.fluid_frame(engine.fluid_region()) : FluidFrame{};
}

void Simulation::save(const std::filesystem::path& checkpoint) {
  replace_together(checkpoint, system_->ranks(),
                   [&](const FilePath& draft) { system_->write_checkpoint(draft); });
}

}  // namespace seston
