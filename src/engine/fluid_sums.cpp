#include "src/engine/fluid_sums.hpp"

#include "kernels/analysis/profile.hpp"
#include "kernels/core/launch.hpp"
#include "kernels/fluid/totals.hpp"

namespace seston {
namespace {

using LayerTerm = FluidLayerTerms::Term;

}  // namespace

FluidSums::FluidSums(const Model& model, const Domain& domain, Fluid& fluid)
    : model_(model), domain_(domain), fluid_(fluid), bin_sums_(domain) {}

template <class Real>
NodeTemperature<Real> FluidSums::temperature(bool looks_ahead) const {
  return {.nodes = fluid_.nodes().conserved<Real>(),
          .next = looks_ahead ? fluid_.scratch().conserved<Real>() : nullptr,
          .lattice = fluid_.lattice(),
          .link_masks = fluid_.link_masks(),
          .outlets = fluid_.walls() ? fluid_.walls()->outlets() : std::array<Outlet, 6>{}};
}

auto FluidSums::sum_nodes() {
  return with_real(model_.fluid->precision, [&]<class Real>(Real) {
    const FluidTotals<Real> terms{fluid_.nodes().conserved<Real>(), fluid_.lattice(),
                                  model_.fluid->force / 2, fluid_.link_masks()};
    return domain_.ranks.sum(sum_each(domain_.device, fluid_.lattice().block.volume(), terms));
  });
}

Double3 FluidSums::stored_momentum() {
  return vector_at(sum_nodes(), FluidTotals<float>::momentum);
}

FluidSums::Totals FluidSums::totals(const Step& coming) {
  using Term = FluidTotals<float>::Term;
  const Lattice& lattice = fluid_.lattice();
  const auto sum = [&](const auto& terms) {
    return domain_.ranks.sum(sum_each(domain_.device, lattice.block.volume(), terms));
  };
  const Double3 half_force = model_.fluid->force / 2;
  const auto sums = sum_nodes();
  const double count = fluid_.fluid_node_count();
  const double mass = count + sums[Term::excess];
  const Double3 momentum = vector_at(sums, Term::momentum);

  // Once removed, the staggered momentum stays zero unless particles or an outlet feed it.
  const auto is_outlet = [](const Wall& wall) { return wall.pressure.has_value(); };
  const bool is_fed = model_.particle_count > 0 ||
                      (model_.solids && std::ranges::any_of(model_.solids->walls(), is_outlet));
  const double staggered_freedoms =
      is_fed || coming.flags.step < model_.substeps() ? 0 : squared(fluid_.staggered_axes());
  double kT = 0;
  if (!model_.fluid->has_uniform_flow) {
    // A staggered mode flips in each step, so its share of the differences is twice the usual.
    fluid_.look_ahead(coming);
    kT = with_real(model_.fluid->precision,
                   [&]<class Real>(Real) { return sum(temperature<Real>(true))[0]; }) /
         std::max(count - 2 * staggered_freedoms / 3, 1.0);
  } else {
    kT = std::max(sums[Term::twice_kinetic] - squared(momentum) / mass, 0.0) /
         std::max(3 * (count - 1) - staggered_freedoms, 1.0);
  }
  return {mass, kT, momentum + half_force * count,
          vector_at(sums, Term::velocity) / double(product(lattice.cells))};
}

std::vector<double> FluidSums::sum_layers(int axis, bool looks_ahead) {
  return bin_sums_(std::size_t(model_.fluid->cells[axis]) * LayerTerm::count,
                   [&](const Bins& bins) {
                     with_real(model_.fluid->precision, [&]<class Real>(Real) {
                       const FluidLayers<Real> kernel{
                           {}, temperature<Real>(looks_ahead), model_.fluid->force / 2, axis, bins};
                       for_each(domain_.device, kernel.line_starts().volume(), kernel);
                     });
                   });
}

std::vector<double> FluidSums::layers(int axis, const Step& coming) {
  if (!model_.fluid->has_uniform_flow) fluid_.look_ahead(coming);
  std::vector<double> sums = sum_layers(axis, !model_.fluid->has_uniform_flow);
  for (std::size_t first = 0; first < sums.size(); first += LayerTerm::count) {
    double* const layer = &sums[first];
    const double nodes = layer[LayerTerm::fluid_nodes];
    if (nodes == 0) continue;
    double& energy = layer[LayerTerm::twice_kinetic];
    const double of_flow =
        squared(vector_at(layer, LayerTerm::momentum)) / (nodes + layer[LayerTerm::excess]);
    energy = !model_.fluid->has_uniform_flow ? energy * std::max(nodes - 1, 1.0) / nodes
                                             : std::max(energy - of_flow, 0.0);
  }
  return sums;
}

std::vector<Double3> FluidSums::layer_flows(int axis) {
  const std::vector<double> sums = sum_layers(axis, false);
  std::vector<Double3> flows;
  for (std::size_t first = 0; first < sums.size(); first += LayerTerm::count) {
    const double* const layer = &sums[first];
    flows.push_back(vector_at(layer, LayerTerm::momentum) /
                    (layer[LayerTerm::fluid_nodes] + layer[LayerTerm::excess]));
  }
  return flows;
}

}  // namespace seston
