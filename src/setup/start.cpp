#include "src/setup/start.hpp"

#include "src/setup/push_off.hpp"

namespace seston {

void start_fresh(Engine& engine, const ResolvedCase& resolved, const Placement& placement,
                 MPI_Comm communicator) {
  const Ranks ranks(communicator);
  SourcedParticles particles = gather_sources(resolved.settings, engine.model(), ranks);
  engine.draw_fluid();
  try {
    push_apart(particles, resolved.settings, engine.model(), placement, ranks);
    engine.start(std::move(particles.share), {});
  } catch (const RunError& error) {
    throw resolved.settings.error("particles", error.what());
  }
}

}  // namespace seston
