// Checks particles from any source, or from an earlier stage, against their types and the walls.
#pragma once

#include "decomposition/communicator.hpp"
#include "src/config/model.hpp"

namespace seston {

/// How deep in a wall a particle may lie and count as on its surface. It is 0 unless the type is
/// fixed. The model must have walls.
double anchor_tolerance(const Model& model, std::size_t type);

/// Stops fixed particles, and gives swimmers a random heading if they have none. Throws RunError,
/// on every rank, if a particle lies in a wall or cannot be part of its body.
void validate_particles(std::vector<ParticleState>& particles, const Model& model,
                        const Communicator& ranks);

/// The largest distance of a bead from the centre of its body. Collective.
double longest_arm(const std::vector<ParticleState>& particles, const Communicator& ranks);

}  // namespace seston
