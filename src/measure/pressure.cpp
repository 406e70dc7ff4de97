#include "src/measure/pressure.hpp"

#include "kernels/launch.hpp"
#include "kernels/measure/pressure.hpp"
#include "src/engine/parts.hpp"

namespace seston {
namespace {

template <class Kernel>
SymmetricTensor over_volume(Engine::Parts& parts, std::size_t count, const Kernel& kernel) {
  const auto [xx, yy, zz, xy, yz, zx] =
      parts.ranks.sum(sum_each(parts.around.device, count, kernel));
  const Double3& box = parts.model.case_box;
  const double unit = parts.model.units.energy() / (box.x * box.y * box.z);
  return {Double3{xx, yy, zz} * unit, Double3{xy, yz, zx} * unit};
}

}  // namespace

SymmetricTensor particle_pressure(Engine::Parts& parts) {
  parts.keep_lists_valid();
  return over_volume(parts, parts.particles->store().own_count(),
                     ParticlePressure{parts.particles->motion(parts.present())});
}

SymmetricTensor fluid_pressure(Engine::Parts& parts) {
  const FluidModel& model = *parts.model.fluid;
  const NodeStore& nodes = parts.fluid->nodes();
  const Collision<double> collision(model.viscosities, 0);
  SymmetricTensor flux = with_format(nodes.precision(), [&]<class Format>(Format) {
    return over_volume(
        parts, nodes.lattice().block.volume(),
        FluidPressure<Format>{nodes.arrays<Format>(), nodes.lattice(), model.force / 2,
                              collision.shear_kept, parts.fluid->wall_words()});
  });
  flux.diagonal -= Double3{1, 1, 1} * flux.mean_diagonal();
  return flux;
}

}  // namespace seston
