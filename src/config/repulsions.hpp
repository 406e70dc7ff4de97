// The default repulsion of particles from walls and from the surfaces of spheres.
#pragma once

#include "src/config/resolve.hpp"

namespace seston {

/// Gives every type its wall distance and epsilon, if there are walls or spheres. Neither depends
/// on the time step, and both are continuous in kT and in all that drives the case.
///
/// A type's radius counts in place of its friction, which depends on dt. Needs the masses.
/// `earlier` is the resolved case of the stage before, if any, whose motion this one inherits.
void resolve_repulsions(ResolvedCase& resolved, const Case* earlier);

/// The force with which the case steadily presses one of these spheres against what it meets.
double steady_force(const Case& settings, const SphereSource& spheres);

}  // namespace seston
