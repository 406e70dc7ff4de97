#include "src/init/start.hpp"

#include "decomposition/communicator.hpp"
#include "src/config/room.hpp"
#include "src/engine/engine.hpp"
#include "src/init/bond_checks.hpp"
#include "src/init/push_off.hpp"

namespace seston {
namespace {

/// Reads or generates the particles, and calls start(particles, settings).
template <class Start>
void with_particles(const ResolvedCase& resolved, const Model& model, const Communicator& ranks,
                    const Start& start) {
  const Case settings = without_unused(resolved).settings;
  ranks.collectively([&] { check_room(settings, model); });
  SourcedParticles particles = gather_sources(settings, model, ranks);
  try {
    if (const auto& box = particles.bonded_file_box)
      check_bonds(particles.share, *box, settings, model, ranks);
    start(particles, settings);
  } catch (const RunError& error) {
    throw settings.error("particles", error.what());
  }
}

}  // namespace

void start_fresh(Engine& engine, const ResolvedCase& resolved) {
  with_particles(resolved, engine.model, engine.ranks,
                 [&](SourcedParticles& particles, const Case& settings) {
                   engine.draw_fluid();
                   push_apart(particles, settings, engine.model, engine.binding);
                   Device::Usage& usage = engine.domain.device.usage;
                   usage.peak_bytes = usage.bytes;  // the push-off's memory is free again
                   engine.start({std::move(particles.share)});
                 });
}

void check_given_positions(const ResolvedCase& resolved, const Model& model) {
  with_particles(resolved, model, Communicator(MPI_COMM_SELF),
                 [&](SourcedParticles& particles, const Case& /*settings*/) {
                   const auto drop_generated = [&](auto& rows, auto id) {
                     std::erase_if(
                         rows, [&](const auto& row) { return particles.is_generated(row.*id); });
                   };
                   LocalSnapshot& share = particles.share;
                   drop_generated(share.particles, &ParticleState::id);
                   for (auto& members : share.groups)
                     drop_generated(members, &GroupMember::particle);
                   Model without_fluid = model;
                   without_fluid.fluid.reset();
                   const Binding alone = bind_device(MPI_COMM_SELF, {.device = DeviceChoice::cpu});
                   Engine(without_fluid, alone).start({std::move(share)});
                 });
}

}  // namespace seston
