// Pieces of case files, in units where no parameter is 1.
#pragma once

#include <fmt/format.h>

#include <string>

#include "seston/state.hpp"

namespace seston::test {

inline constexpr double spacing = 0.7;
inline constexpr double dt = 0.004;
inline constexpr double density = 2.3;
inline constexpr double kT = 1.9;  // 8e-5 in lattice units
inline constexpr Units lattice{spacing, dt, density* spacing* spacing* spacing};

/// A viscosity, friction or force in lattice units, as a case gives it.
inline double viscosity_of(double value) { return value * spacing * spacing / dt; }
inline double friction_of(double value) { return value * lattice.mass / dt; }
inline double force_density_of(double value) {
  return value * lattice.force() / (spacing * spacing * spacing);
}

inline std::string set(std::string_view key, double value) {
  return fmt::format("{}={}", key, value);
}
inline std::string set(std::string_view key, const Double3& v) {
  return fmt::format("{}=[{},{},{}]", key, v.x, v.y, v.z);
}
inline std::string box_of(const Int3& cells) {
  return set("box.size", cells.as<double>() * spacing);
}

inline const std::string clock_text =
    fmt::format("run = {{dt = {}, steps = 0, kT = {}, seed = 11}}\n", dt, kT);

inline const std::string fluid_text =
    clock_text + fmt::format("fluid = {{spacing = {}, density = {}, kinematic_viscosity = {}}}\n",
                             spacing, density, viscosity_of(0.05));

inline const std::string bead_text = "types.bead = {mass = 0.9, friction = 30}\n";

/// Kremer-Grest chains and free beads of a second type, about a cell wide.
inline const std::string chains_text = bead_text + R"(
types.ion = {mass = 1.4, friction = 12, force = [3, -2, 1]}
pairs.beads = {types = ["bead", "bead"], potential = "wca", epsilon = 1.9, sigma = 0.66}
pairs.mixed = {types = ["bead", "ion"], potential = "lj", epsilon = 1.1, sigma = 0.6, cutoff = 0.9}
bonds.spine = {potential = "kremer-grest", k = 130, r_max = 0.99, epsilon = 1.9, sigma = 0.66}
bonds.spring = {potential = "harmonic", k = 60, length = 0.7}
particles.long = {kind = "chains", type = "bead", bond = "spine", count = 9, length = 30}
particles.short = {kind = "chains", type = "ion", bond = "spring", count = 10, length = 4}
particles.free = {kind = "random", type = "ion", count = 60}
)";

/// LAMMPS's benchmark of chains, without the name of its data file.
inline const std::string lammps_melt_text = R"(
run = {dt = 0.01, steps = 0, kT = 1}
types.1.friction = 20
pairs.p = {types = ["1", "1"], potential = "lj", epsilon = 1, sigma = 1, cutoff = 1.12}
bonds.1 = {potential = "kremer-grest", k = 30, r_max = 1.5, epsilon = 1, sigma = 1}
particles.melt = {kind = "lammps", atom_style = "bond"}
)";

}  // namespace seston::test
