// This rank's range of particle ids, in id order, on its device.
#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "seston/state.hpp"

namespace seston {

struct Engine;

class BeadRows {
 public:
  explicit BeadRows(Engine& engine);

  /// Fetches the states with whole-step velocities, once per step. Collective.
  void update();

  const ParticleState* on_device() const { return states_.data(); }

  /// With several ranks the states pass through the host, and are here too.
  const std::vector<ParticleState>& on_host() const { return host_states_; }

 private:
  Engine& engine_;
  Buffer<ParticleState> states_;
  std::vector<ParticleState> host_states_;
  Buffer<Index> order_;
  std::int64_t step_ = -1;
  std::int64_t rebuilds_ = -1;  ///< The list rebuild for which `order_` holds.
};

}  // namespace seston
