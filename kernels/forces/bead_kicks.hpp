// The impulses that the forces give to the beads of rigid bodies.
#pragma once

#include "kernels/forces/external_forces.hpp"

namespace seston {

/// Spheres away from walls feel no external forces, and the kernel without them is much faster.
template <bool WithFields>
struct GatherKicks {
  BodyArrays bodies;
  ExternalForceTerms fields;

  SESTON_HD void operator()(Index i) const {
    if (!bodies.particles().is_rigid(i)) return;
    const Motion& motion = bodies.motion;
    Double3 force = motion.forces.on(i);
    if constexpr (WithFields) force = force + fields.molecule_force(i) + fields.on(i).force;
    bodies.shares[i] = {(force * motion.kick).as<float>(), 0};
  }
};

}  // namespace seston
