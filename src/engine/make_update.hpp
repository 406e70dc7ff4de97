// Gathers the arguments of the fluid's step.
#pragma once

#include "kernels/fluid/node_store.hpp"
#include "kernels/fluid/update.hpp"
#include "src/config/model.hpp"
#include "src/engine/step.hpp"

namespace seston {

template <class Format, bool Thermal, bool Kinetic, bool Stabilized = false>
FluidUpdate<Format, Thermal, Kinetic, Stabilized> make_update(const Model& model,
                                                              const NodeStore& before,
                                                              const NodeStore& after,
                                                              const Step& step,
                                                              const std::uint32_t* link_masks) {
  using Real = typename Format::Real;
  const double kT = step.is_noiseless ? 0 : model.kT;
  FluidUpdate<Format, Thermal, Kinetic, Stabilized> update{
      .source = before.arrays<Format>(),
      .target = after.arrays<Format>(),
      .lattice = before.lattice(),
      .collision = {model.fluid->viscosities, kT, Format::scale},
      .random = {model.seed, Purpose::fluid_noise, step.noise_step},
      .force = model.fluid->force.as<Real>(),
      .step = static_cast<std::uint32_t>(step.noise_step),
      .flags = step.flags,
      .link_masks = link_masks,
      .kT = Real(kT),
      .max_excess = Real(model.fluid->limits.max_excess()),
      .max_speed_squared = Real(std::pow(model.fluid->limits.max_speed(), 2))};
  if (step.is_trial) update.max_excess = update.max_speed_squared = INFINITY;
  return update;
}

}  // namespace seston
