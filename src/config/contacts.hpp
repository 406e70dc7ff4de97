// What the surfaces of spheres keep out, and whether the time step is short enough for that.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// The table of Spheres::contacts, or none without spheres.
std::vector<ContactParams> make_contacts(const ResolvedCase& resolved, const Units& units);

/// Throws InputError, with the time step that would do, if a sphere's kick is too strong or one of
/// its contacts too stiff.
void check_sphere_stability(const Case& settings, const Model& model);

}  // namespace seston
