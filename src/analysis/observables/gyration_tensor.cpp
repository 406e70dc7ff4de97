// The gyration tensor of a chain, G = sum m (r - R)(r - R) / sum m, where R is its centre of mass.
// The columns hold its mean over all chains, whose trace is chain_rg2.
#include "kernels/core/symmetric.hpp"
#include "src/analysis/measurements.hpp"
#include "src/analysis/observables.hpp"
#include "src/engine/engine.hpp"

namespace seston {

void observe_gyration_tensor(Measurements& measured, NamedValues& columns) {
  Chains* const chains = measured.chains();
  if (chains == nullptr) return;

  std::array<ExactSum, 6> sums{};
  chains->for_each_chain(
      [&](std::span<const ChainMember> beads, std::span<const Double3> positions) {
        double mass = 0;
        Double3 moment{};
        for (std::size_t k = 0; k < beads.size(); ++k) {
          mass += beads[k].mass;
          moment += positions[k] * beads[k].mass;
        }
        Symmetric tensor{};
        for (std::size_t k = 0; k < beads.size(); ++k) {
          const Double3 arm = positions[k] - moment / mass;
          add_to(tensor, outer(arm, arm * (beads[k].mass / mass)));
        }
        add_each(sums, tensor);
      });

  const Symmetric total = measured.engine.ranks.sum(sums);
  const double length = measured.engine.model.units.length;
  const double scale = length * length / double(chains->distribution().chain_count);
  columns.add("chain_gyration", SymmetricTensor{.diagonal = vector_at(total, 0) * scale,
                                                .shear = vector_at(total, 3) * scale});
}

}  // namespace seston
