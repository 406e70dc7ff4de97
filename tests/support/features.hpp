// Pieces of case files that add features to `chains_text` of cases.hpp.
#pragma once

#include <string>

namespace seston::test {

inline const std::string stiff_text = R"(
angles.bend = {potential = "harmonic", k = 5, angle = 140}
angles.rod = {potential = "cosine", k = 3}
particles.stiff = {kind = "chains", type = "bead", bond = "spine", angle = "bend", count = 5, length = 12}
particles.rods = {kind = "chains", type = "bead", bond = "spine", angle = "rod", count = 9, length = 3}
types.post = {friction = 20, fixed = true}
types.held = {friction = 20, trap_stiffness = 9, trap_center = [1, 2, 3], trap_velocity = [2, 3, 0], oscillating_force = [5, 0, 1], oscillation_period = 0.07}
pairs.post = {types = ["post", "bead"], potential = "yukawa", prefactor = 3, screening_length = 0.4, cutoff = 0.9, epsilon = 1, sigma = 0.5}
pairs.held = {types = ["held", "held"], potential = "table", distances = [0.001, 0.3, 0.6, 0.9], energies = [9, 4, 1, 0]}
particles.posts = {kind = "random", type = "post", count = 20}
particles.held = {kind = "random", type = "held", count = 40}
)";

inline const std::string twisted_text = R"(
types.sticky = {mass = 1.1, friction = 15}
pairs.sticky = {types = ["sticky", "sticky"], potential = "morse", epsilon = 1.5, alpha = 7, r_min = 0.7, cutoff = 1.3}
bonds.link = {potential = "harmonic", k = 400, length = 0.7}
angles.kink = {potential = "harmonic", k = 60, angle = 110}
dihedrals.twist = {potential = "periodic", k = 2, multiplicity = 2, phase = 40}
particles.helices = {kind = "chains", type = "sticky", bond = "link", angle = "kink", dihedral = "twist", count = 25, length = 11}
)";

inline const std::string spheres_text = R"(
types.shell = {}
pairs.shells = {types = ["shell", "shell"], potential = "wca", epsilon = 1.9, sigma = 0.6}
pairs.coat = {types = ["shell", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.6}
particles.balls = {kind = "spheres", type = "shell", radius = 1.5, count = 9, force = [40, 2500, -60], torque = [90, 0, 50], mass = 20}
)";

inline const std::string swimmers_text = R"(
types.pusher = {mass = 0.9, friction = 30, thrust = 70, dipole_length = 1.0, rotational_diffusion = 2}
types.puller = {mass = 0.9, friction = 30, thrust = 50, dipole_length = -0.6}
particles.pushers = {kind = "random", type = "pusher", count = 70}
particles.pullers = {kind = "random", type = "puller", count = 70}
)";

}  // namespace seston::test
