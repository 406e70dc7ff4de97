#include "src/measure/pressure.hpp"

#include "kernels/launch.hpp"
#include "kernels/measure/pressure.hpp"
#include "src/engine/parts.hpp"

namespace seston {
namespace {

SymmetricTensor over_volume(const Model& model, const Symmetric& sums) {
  const Double3& box = model.case_box;
  const double unit = model.units.energy() / volume_of(box);
  return {vector_at(sums, 0) * unit, vector_at(sums, 3) * unit};
}

}  // namespace

SymmetricTensor particle_pressure(Engine::Parts& parts) {
  parts.keep_lists_valid();
  const Step present = parts.present();
  const Flow flow = parts.flow();
  Symmetric sums =
      parts.ranks.sum(sum_each(parts.around.device, parts.particles->store().own_count(),
                               ParticlePressure{parts.particles->motion(present), flow}));
  add_to(sums, parts.fields->virial(present));
  if (parts.bodies) {
    const auto totals = parts.bodies->totals(present, flow);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += totals[BodyTotals::flux + k];
    const std::vector<double>& virials = parts.clock.rigid_virial;
    for (std::size_t k = 0; k < virials.size(); ++k)
      sums[k % sums.size()] += virials[k] / parts.model.weighed_steps();
  }
  return over_volume(parts.model, sums);
}

SymmetricTensor fluid_pressure(Engine::Parts& parts) {
  const FluidModel& model = *parts.model.fluid;
  const NodeStore& nodes = parts.fluid->nodes();
  const Collision<double> collision(model.viscosities, 0);
  SymmetricTensor flux = with_format(nodes.precision(), [&]<class Format>(Format) {
    const FluidPressure<Format> terms{nodes.arrays<Format>(),    nodes.lattice(),
                                      model.force / 2,           collision.shear_kept,
                                      parts.fluid->wall_words(), parts.flow()};
    return over_volume(
        parts.model,
        parts.ranks.sum(sum_each(parts.around.device, nodes.lattice().block.volume(), terms)));
  });
  flux.diagonal -= Double3{1, 1, 1} * flux.mean_diagonal();
  return flux;
}

ShearResponse shear_response(Engine::Parts& parts, const Observables& seen) {
  const Model& model = parts.model;
  ShearResponse response{parts.sliding.unwrapping(parts.clock.step).slide * model.units.length};
  for (const auto& pressure : {seen.pressure, seen.fluid_pressure})
    if (pressure) response.stress -= pressure->shear.x;
  const double rate = *model.shear_velocity / (model.box.y * model.units.time);
  if (rate != 0) response.viscosity = response.stress / rate;
  return response;
}

}  // namespace seston
