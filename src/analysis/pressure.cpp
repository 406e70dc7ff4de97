#include "src/analysis/pressure.hpp"

#include <numeric>

#include "kernels/analysis/pressure.hpp"
#include "kernels/core/launch.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/make_update.hpp"

namespace seston {
namespace {

SymmetricTensor over_volume(const Model& model, const Symmetric& sums) {
  const Double3& box = model.case_box;
  const double unit = model.units.energy() / volume_of(box);
  return {vector_at(sums, 0) * unit, vector_at(sums, 3) * unit};
}

/// The velocity of each layer along an axis.
struct MeanFlow {
  int axis = 0;
  std::vector<Double3> layers;
};

/// The mean flow is known only if it depends on at most one coordinate: in a periodic box, or in a
/// slit.
MeanFlow mean_flow(Engine& engine) {
  const Model& model = engine.model;
  if (model.shear_velocity) return {1, engine.fluid_sums->layer_flows(1)};
  if (!model.is_driven) return {0, std::vector<Double3>(model.fluid->cells.x)};
  if (!model.solids) {
    const std::vector<Double3> layers = engine.fluid_sums->layer_flows(0);
    return {0, std::vector(layers.size(), std::accumulate(layers.begin(), layers.end(), Double3{}) /
                                              double(layers.size()))};
  }
  const std::optional<int> across = slit_axis(model.solids->walls());
  return across ? MeanFlow{*across, engine.fluid_sums->layer_flows(*across)} : MeanFlow{};
}

}  // namespace

SymmetricTensor particle_pressure(Engine& engine) {
  engine.update_lists();
  const Step present = engine.present();
  Symmetric sums =
      engine.ranks.sum(sum_each(engine.domain.device, engine.particles->store().own_count(),
                                ContactVirial{engine.particles->motion(present)}));
  add_to(sums, engine.thermal_motion().flux);
  add_to(sums, engine.fields->virial(present));
  if (engine.bodies) {
    const std::vector<double>& virials = engine.clock.rigid_virial;
    for (std::size_t k = 0; k < virials.size(); ++k)
      sums[k % sums.size()] += virials[k] / engine.model.force_average_steps();
  }
  return over_volume(engine.model, sums);
}

SymmetricTensor fluid_pressure(Engine& engine) {
  const NodeStore& nodes = engine.fluid->nodes();
  const MeanFlow flow = mean_flow(engine);
  const Buffer<Double3> layers(engine.domain.device, flow.layers);
  SymmetricTensor flux = with_format(nodes.precision(), [&]<class Format>(Format) {
    const FluidPressure<Format> terms{
        make_update<Format, true, true>(engine.model, nodes, nodes, engine.coming_fluid_step(),
                                        engine.fluid->link_masks()),
        flow.layers.empty() ? nullptr : layers.data(), flow.axis};
    return over_volume(
        engine.model,
        engine.ranks.sum(sum_each(engine.domain.device, nodes.lattice().block.volume(), terms)));
  });
  flux.diagonal -= Double3{1, 1, 1} * flux.mean_diagonal();
  return flux;
}

ShearResponse shear_response(Engine& engine, const Observables& seen) {
  const Model& model = engine.model;
  ShearResponse response{engine.lees_edwards.unwrapping(engine.clock.step).slide *
                         model.units.length};
  for (const auto& pressure : {seen.pressure, seen.fluid_pressure})
    if (pressure) response.stress -= pressure->shear.x;
  const double rate = *model.shear_velocity / (model.box.y * model.units.time);
  if (rate != 0) response.viscosity = response.stress / rate;
  return response;
}

}  // namespace seston
