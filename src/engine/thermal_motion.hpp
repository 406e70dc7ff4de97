// The particles' thermal motion, which gives their temperature and the kinetic part of their
// pressure. In the engine's units.
#pragma once

#include "kernels/analysis/peculiar_velocity.hpp"
#include "src/engine/engine.hpp"

namespace seston {

/// Calls `work` with the PeculiarVelocity of the present state. Collective.
template <class Work>
void with_peculiar_velocity(Engine& engine, const Work& work) {
  const Model& model = engine.model;
  engine.update_lists();
  const Step present = engine.present();
  const ExternalForceTerms fields = engine.fields->fields(present);
  // The last friction was in the middle of a step, and the kick of a step comes before its middle.
  const double kick_since_friction = model.step * model.steps_since_friction(engine.clock.step);
  if (!model.fluid || !model.is_driven)
    return work(PeculiarVelocity<float>{fields, {}, model.is_driven, kick_since_friction});

  Fluid& fluid = *engine.fluid;
  fluid.receive_halo();
  // Until the fluid's next step, only the halo's first layer has the impulses of the last friction.
  if (engine.clock.step % model.substeps() != 0) fluid.exchange_halo(fluid.nodes());
  engine.fields->find_stencil_masks(present, fluid.lattice(), fluid.link_masks());
  with_real(model.fluid->precision, [&]<class Real>(Real) {
    work(PeculiarVelocity<Real>{fields, engine.coupling->fluid_view<Real>(), true,
                                kick_since_friction});
  });
}

}  // namespace seston
