// The beads of this rank's rows, in id order, on its device.
#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "seston/state.hpp"

namespace seston {

struct Engine;

class BeadRows {
 public:
  explicit BeadRows(Engine& engine);

  /// Fetches the present step's states, with whole-step velocities, unless it has them. Collective.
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
  std::int64_t rebuilds_ = -1;  ///< When the order was found.
};

}  // namespace seston
