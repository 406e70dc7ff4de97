// The hydrodynamic radius that the lattice alone gives a bead.
#pragma once

#include "kernels/fluid/collision.hpp"
#include "seston/case.hpp"

namespace seston {

/// The r in  mobility = 1 / friction + 1 / (6 pi eta r),  in cells, averaged over the bead's place
/// in its cell. It comes from the steady state of the linearised scheme, solved in Fourier space.
double lattice_radius(const Viscosities& viscosities, int stencil);

/// The same in the units of a case whose fluid is resolved.
double lattice_radius(const Case& settings);

}  // namespace seston
