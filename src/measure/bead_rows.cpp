#include "src/measure/bead_rows.hpp"

#include "kernels/launch.hpp"
#include "kernels/particles/totals.hpp"
#include "src/engine/parts.hpp"

namespace seston {

BeadRows::BeadRows(Engine& engine)
    : parts_(engine.parts()), states_(engine.device()), order_(engine.device()) {}

void BeadRows::update() {
  if (std::exchange(step_, parts_.clock.step) == parts_.clock.step) return;
  if (parts_.ranks.count() > 1) {
    host_states_ = parts_.states_in_rows(true);
    return states_.upload(host_states_);
  }
  parts_.keep_lists_valid();
  const ParticleStore& store = parts_.particles->store();
  if (std::exchange(rebuilds_, parts_.rebuilds) != parts_.rebuilds) order_ = store.id_order();
  states_.make_room(store.own_count());
  for_each(store.device(), store.own_count(),
           ExportStates{parts_.particles->motion(parts_.present()), order_.data(), states_.data()});
}

}  // namespace seston
