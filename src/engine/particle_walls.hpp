// The walls near a rank's particles.
#pragma once

#include <array>

#include "kernels/particles/repulsion.hpp"
#include "src/engine/particles.hpp"
#include "src/geometry/wall_index.hpp"

namespace seston {

class ParticleWalls {
 public:
  ParticleWalls(const Model& model, const Plan& plan, const Neighbourhood& around,
                const Particles& particles);

  /// Gives the particles the walls' part of the step's kick.
  void repel(const Step& step) const;

  /// The same for states that were exported with that step.
  void repel(const Step& step, ParticleState* states, Index count) const;

  /// Notes which nodes of its stencil each particle can see from where it is.
  void look_around(const Step& step, const Lattice& lattice, const std::uint32_t* wall_words) const;

  /// The momentum of the step's kick, and the energy. Collective.
  std::array<double, 4> totals(const Step& step) const;

 private:
  Repulsion repulsion(const Step& step) const;

  const Model& model_;
  Neighbourhood around_;
  const Particles& particles_;
  WallIndex index_;
  Buffer<RepulsionRule> rules_;
};

/// Throws RunError, on every rank, if one of the particles lies in a wall.
void require_outside_walls(const std::vector<ParticleState>& particles, const Model& model,
                           const Ranks& ranks);

}  // namespace seston
