#include "src/engine/validation.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "kernels/core/threads.hpp"
#include "seston/error.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

/// The shortest trial displacement, up to the tolerance, that takes a point out of the walls.
std::optional<Double3> way_out(const Solids& solids, const Double3& point, double tolerance) {
  const Region domain{{-1, -1, -1}, {3, 3, 3}};
  for (int halvings = 8; halvings >= 0; --halvings) {
    for (int axes = 1; axes <= 3; ++axes) {
      for (Index n = 0; n < domain.volume(); ++n) {
        const Double3 way = domain.node(n).as<double>();
        const Double3 step = way * (std::ldexp(tolerance, -halvings) + 2 * touching);
        if (squared(way) == axes && !solids.solid_at(point + step)) return step;
      }
    }
  }
  return std::nullopt;
}

/// Moves a fixed particle on a wall's surface just outside it, so that it couples to the fluid. For
/// any other particle inside a wall, it returns that wall.
std::optional<int> lift_or_find_wall(ParticleState& particle, const Model& model) {
  const Double3 point = PeriodicBox{model.box, model.periodic}.point(particle.position);
  const std::optional<int> wall = model.solids->solid_at(point);
  const double tolerance = anchor_tolerance(model, particle.type);
  const auto step = wall && tolerance > 0 ? way_out(*model.solids, point, tolerance) : std::nullopt;
  if (!step) return wall;

  if (!model.solids->walls()[*wall].face) particle.position += model.space.ticks(*step);
  constexpr std::int64_t gap = box_ticks >> 40;
  for (int a = 0; a < 3; ++a)
    if (!model.periodic[a])
      particle.position[a] = std::clamp(particle.position[a], gap, box_ticks - gap);
  particle.image += crossings(particle.position);
  particle.position = inside_box(particle.position);
  return std::nullopt;
}

void require_outside_walls(std::vector<ParticleState>& particles, const Model& model) {
  std::vector<std::optional<int>> inside(particles.size());
  cpu::parallel_for(particles.size(), cpu::min_items_per_thread, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) inside[i] = lift_or_find_wall(particles[i], model);
  });
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (!inside[i]) continue;
    throw RunError(fmt::format(
        "particle {} lies inside the wall \"{}\", or on it. Move one of them; only a fixed "
        "particle may lie on a wall's surface",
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
  if (particle.body == 0 && !swims) particle.director = {};
  if (swims && particle.director == Float3{})
    particle.director =
        random_direction(model.seed, Purpose::start_heading, particle.id).as<float>();
}

}  // namespace

double anchor_tolerance(const Model& model, std::size_t type) {
  return model.types[type].inverse_mass == 0 ? 0.02 * model.repulsions[type].distance : 0;
}

void validate_particles(std::vector<ParticleState>& particles, const Model& model,
                        const Communicator& ranks) {
  ranks.collectively([&] {
    if (model.solids) require_outside_walls(particles, model);
    for (ParticleState& particle : particles) fit_to_type(particle, model);
  });
}

double longest_arm(const std::vector<ParticleState>& particles, const Communicator& ranks) {
  double longest = 0;
  for (const ParticleState& particle : particles)
    if (particle.body != 0) longest = std::max(longest, squared(particle.director.as<double>()));
  return std::sqrt(ranks.max(longest));
}

}  // namespace seston
