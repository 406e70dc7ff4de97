// Gathers the arguments of the fluid's step.
#pragma once

#include "kernels/fluid/node_store.hpp"
#include "kernels/fluid/update.hpp"
#include "src/engine/step.hpp"
#include "src/setup/model.hpp"

namespace seston {

template <class Format, bool Thermal, bool Kinetic>
FluidUpdate<Format, Thermal, Kinetic> make_update(const Model& model, const NodeStore& before,
                                                  const NodeStore& after, const Step& step,
                                                  const std::uint32_t* wall_words) {
  using Real = typename Format::Real;
  return {before.arrays<Format>(),
          after.arrays<Format>(),
          before.lattice(),
          {model.fluid->viscosities, model.kT, Format::scale},
          {model.seed, Purpose::fluid_noise, step.noise_step},
          model.fluid->force.as<Real>(),
          static_cast<std::uint32_t>(step.noise_step),
          step.alarm,
          wall_words,
          Real(model.fluid->most_speed * model.fluid->most_speed),
          Real(model.fluid->most_excess)};
}

}  // namespace seston
