// A swimmer's thrust along its heading. kernels/coupling/swimming.hpp gives the fluid the opposite.
#pragma once

#include "kernels/coupling/swimming.hpp"
#include "kernels/forces/force_term.hpp"

namespace seston {

struct Thrust {
  const SwimParams* params;  ///< For each type. Null without swimmers.

  SESTON_HD Double3 on(const Motion& motion, Index i) const {
    return along_heading(motion, i, &SwimParams::thrust);
  }

  /// The virial of the force dipole.
  SESTON_HD void add_virial(const Motion& motion, Index i, VirialSums& sums) const {
    add_each(sums, outer(along_heading(motion, i, &SwimParams::dipole_length), on(motion, i)));
  }

 private:
  SESTON_HD Double3 along_heading(const Motion& motion, Index i, double SwimParams::*length) const {
    if (params == nullptr) return {};
    const ParticleArrays& particles = motion.forces.particles;
    return particles.column<DirectorColumn>()[i].as<double>() *
           (params[particles.compact_positions[i].type].*length);
  }
};

}  // namespace seston
