#include "src/engine/admission.hpp"

#include <fmt/format.h>

#include "io/collective.hpp"
#include "kernels/cpu/threads.hpp"
#include "seston/error.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

void require_outside_walls(const std::vector<ParticleState>& particles, const Model& model) {
  const PeriodicBox box{model.box, model.periodic};
  std::vector<std::optional<int>> inside(particles.size());
  cpu::share_out(particles.size(), cpu::light_items, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i)
      inside[i] = model.solids->solid_at(box.point(particles[i].position));
  });
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (!inside[i]) continue;
    throw RunError(fmt::format("particle {} lies inside the wall \"{}\". Move one of them",
                               particles[i].id, model.solids->walls()[*inside[i]].name));
  }
}

void fit_to_type(ParticleState& particle, const Model& model) {
  const bool is_fixed = model.types[particle.type].inverse_mass == 0;
  const bool swims = !model.swimmers.empty() && model.swimmers[particle.type].thrust != 0;
  if (particle.body != 0 && (is_fixed || swims)) {
    throw RunError(fmt::format("particle {} is part of a rigid body, so its type cannot {}",
                               particle.id, is_fixed ? "be fixed" : "have a thrust"));
  }
  if (is_fixed || particle.body != 0) particle.velocity = {};
  if (particle.body == 0 && !swims) particle.attitude = {};
  if (swims && particle.attitude == Float3{})
    particle.attitude =
        random_direction(model.seed, Purpose::start_heading, particle.id).as<float>();
}

}  // namespace

void admit(std::vector<ParticleState>& particles, const Model& model, const Ranks& ranks) {
  collectively(ranks.communicator(), [&] {
    if (model.solids) require_outside_walls(particles, model);
    for (ParticleState& particle : particles) fit_to_type(particle, model);
  });
}

double longest_arm(const std::vector<ParticleState>& particles, const Ranks& ranks) {
  double longest = 0;
  for (const ParticleState& particle : particles)
    if (particle.body != 0) longest = std::max(longest, squared(particle.attitude.as<double>()));
  return std::sqrt(ranks.max(longest));
}

}  // namespace seston
