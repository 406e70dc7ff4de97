// Calibrates the shells of beads that make rigid spheres of a given hydrodynamic radius.
#pragma once

#include "src/config/model.hpp"

namespace seston {

/// Sets the beads per sphere in each table, and returns the total number of beads. Needs the box.
std::int64_t count_sphere_beads(Case& settings);

/// Sets the spheres' mass, shell radius and friction, and the types that only spheres use. Needs
/// the fluid to be resolved. Throws InputError.
void calibrate_spheres(ResolvedCase& resolved);

/// The spheres that a type is made for, or null if other particles have it too.
const SphereSource* spheres_of(const Case& settings, const ParticleType& type);

bool has_spheres(const Case& settings);

/// Whether a table that does not make spheres may have particles of this type.
bool has_single_beads(const Case& settings, const ParticleType& type);

/// The mass of the fluid inside one sphere.
double enclosed_mass(const Case& settings, const SphereSource& spheres);

/// The least mass that a force on one bead of this type has to move.
double moving_mass(const Case& settings, const ParticleType& type);

inline std::int64_t sphere_count(const SphereSource& spheres) {
  return spheres.positions ? std::ssize(*spheres.positions) : *spheres.count;
}

BodySource make_body_source(const SphereSource& spheres, const ResolvedCase& resolved,
                            const Model& model);

/// Points on a Fibonacci spiral over a sphere, shifted so that their mean is zero.
std::vector<Double3> shell_points(std::int64_t count, double radius);

}  // namespace seston
