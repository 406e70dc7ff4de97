// The particles' thermal motion, which gives their temperature and the kinetic part of their
// pressure. In the engine's units.
#pragma once

#include "kernels/analysis/peculiar_velocity.hpp"
#include "src/engine/parts.hpp"

namespace seston {

/// Calls `work` with the PeculiarVelocity of the present state. Collective.
template <class Work>
void with_peculiar_velocity(Engine::Parts& parts, const Work& work) {
  const Model& model = parts.model;
  parts.update_lists();
  const Step present = parts.present();
  const ExternalForceTerms fields = parts.fields->fields(present);
  // The last friction was in the middle of a step, and the kick of a step comes before its middle.
  const double kick_since_friction = model.step * model.steps_since_friction(parts.clock.step);
  if (!model.fluid || !model.is_driven)
    return work(PeculiarVelocity<float>{fields, {}, model.is_driven, kick_since_friction});

  Fluid& fluid = *parts.fluid;
  fluid.receive_halo();
  // Until the fluid's next step, only the halo's first layer has the impulses of the last friction.
  if (parts.clock.step % model.substeps() != 0) fluid.exchange_halo(fluid.nodes());
  parts.fields->find_stencil_masks(present, fluid.lattice(), fluid.link_masks());
  with_real(model.fluid->precision, [&]<class Real>(Real) {
    work(PeculiarVelocity<Real>{fields, parts.coupling->fluid_view<Real>(), true,
                                kick_since_friction});
  });
}

}  // namespace seston
