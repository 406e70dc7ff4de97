#include "src/analysis/bead_rows.hpp"

#include "src/engine/engine.hpp"

namespace seston {

BeadRows::BeadRows(Engine& engine)
    : engine_(engine), states_(engine.domain.device), order_(engine.domain.device) {}

void BeadRows::update() {
  if (std::exchange(step_, engine_.clock.step) == engine_.clock.step) return;
  engine_.prepare_export();
  if (engine_.ranks.size() > 1) {
    host_states_ = engine_.states_in_rows(true);
    return states_.upload(host_states_);
  }

  const ParticleStore& store = engine_.particles->store();
  if (std::exchange(rebuilds_, engine_.rebuilds) != engine_.rebuilds) order_ = store.id_order();
  states_.reserve(store.own_count());
  engine_.export_states(true, order_.data(), store.own_count(), states_.data());
}

}  // namespace seston
