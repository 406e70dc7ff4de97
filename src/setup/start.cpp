#include "src/setup/start.hpp"

#include "io/collective.hpp"
#include "src/setup/bond_checks.hpp"
#include "src/setup/push_off.hpp"
#include "src/setup/room.hpp"

namespace seston {

void start_fresh(Engine& engine, const ResolvedCase& resolved, const Placement& placement,
                 MPI_Comm communicator) {
  const Ranks ranks(communicator);
  const Case settings = without_unused(resolved).settings;
  collectively(communicator, [&] { check_room(settings, engine.model()); });
  SourcedParticles particles = gather_sources(settings, engine.model(), ranks);
  engine.draw_fluid();
  try {
    if (const auto& box = particles.bonded_file_box)
      check_bonds(particles.share, *box, settings, engine.model(), ranks);
    push_apart(particles, settings, engine.model(), placement, ranks);
    engine.start(std::move(particles.share), {});
  } catch (const RunError& error) {
    throw settings.error("particles", error.what());
  }
}

}  // namespace seston
