#include "src/analysis/bead_rows.hpp"

#include "src/engine/parts.hpp"

namespace seston {

BeadRows::BeadRows(Engine& engine)
    : parts_(engine.parts()), states_(engine.device()), order_(engine.device()) {}

void BeadRows::update() {
  if (std::exchange(step_, parts_.clock.step) == parts_.clock.step) return;
  parts_.prepare_export();
  if (parts_.ranks.size() > 1) {
    host_states_ = parts_.states_in_rows(true);
    return states_.upload(host_states_);
  }

  const ParticleStore& store = parts_.particles->store();
  if (std::exchange(rebuilds_, parts_.rebuilds) != parts_.rebuilds) order_ = store.id_order();
  states_.reserve(store.own_count());
  parts_.export_states(true, order_.data(), store.own_count(), states_.data());
}

}  // namespace seston
