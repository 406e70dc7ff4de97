// The hydrodynamic radius that the lattice alone gives a bead.
#pragma once

#include <vector>

#include "kernels/fluid/collision.hpp"
#include "seston/case.hpp"

namespace seston {

/// The r in  mobility = 1 / friction + 1 / (6 pi eta r),  in cells, averaged over the bead's place
/// in its cell. It comes from the steady state of the linearised scheme, solved in Fourier space.
class LatticeRadius {
 public:
  LatticeRadius(const Viscosities& viscosities, int stencil);

  /// For beads that share a force evenly on a sphere of this radius, or for a single one.
  double operator()(double shell = 0) const;

  /// The angular velocity of a swimmer's heading under a unit torque on the fluid around it.
  double rotational_mobility() const { return rotational_mobility_; }

 private:
  struct Wave {
    double number;
    double mobility;
  };
  double viscosity_;
  double rotational_mobility_;
  std::vector<Wave> waves_;
};

/// The lattice radius of a single bead, in the case's units. The fluid must be resolved.
double lattice_radius(const Case& settings);

/// The hydrodynamic radius of a bead with this friction. `limit` is the lattice radius.
double hydrodynamic_radius(const FluidSettings& fluid, double friction, double limit);

}  // namespace seston
