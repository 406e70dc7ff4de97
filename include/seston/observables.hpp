// What a simulation reports about itself, in the case's units.
#pragma once

#include <cstdint>
#include <vector>

#include "seston/state.hpp"
#include "seston/vec3.hpp"

namespace seston {

/// Totals over the whole box. They are the same on every rank, and for any number of ranks.
struct Observables {
  std::int64_t step = 0;
  double time = 0;
  double particle_kT = 0;  ///< With 3N degrees of freedom.
  double fluid_kT = 0;     ///< About the mean flow.
  double pair_energy = 0;
  double bond_energy = 0;
  double mass = 0;     ///< Of the fluid.
  Double3 momentum{};  ///< Of the fluid and the particles.
  Double3 flow{};      ///< The fluid's mean velocity.
};

/// This rank's run of rows in the table of all particles, which is in id order.
struct ParticleFrame {
  std::int64_t first_row = 0;
  std::vector<ParticleId> id;
  std::vector<std::int32_t> type;  ///< Index into Case::types.
  std::vector<Double3> position;   ///< Inside the box.
  std::vector<Double3> velocity;
  std::vector<Int3> image;
};

/// The fluid in a region of the global lattice, with x running fastest.
struct FluidFrame {
  Region region;
  std::vector<double> density;
  std::vector<Double3> velocity;
};

}  // namespace seston
