// What a simulation reports about itself, in the case's units.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "seston/state.hpp"
#include "seston/vec3.hpp"

namespace seston {

struct SymmetricTensor {
  Double3 diagonal{};  ///< xx, yy and zz.
  Double3 shear{};     ///< xy, yz and zx.

  double mean_diagonal() const { return (diagonal.x + diagonal.y + diagonal.z) / 3; }
};

/// Numbers with names, in a fixed order.
struct NamedValues {
  std::vector<std::string> names{};
  std::vector<double> values{};

  /// Throws InputError if there is no such name.
  double operator[](std::string_view name) const;

  void add(std::string name, double value);
  /// Adds NAME_x, NAME_y and NAME_z.
  void add(const std::string& name, const Double3& vector);
  /// Adds NAME_xx, NAME_yy, NAME_zz, NAME_xy, NAME_yz and NAME_zx.
  void add(const std::string& name, const SymmetricTensor& tensor);
};

/// Means over all chains. A chain is a set of beads that bonds connect.
struct ChainSizes {
  double rg2 = 0;               ///< The squared radius of gyration, weighted by mass.
  std::optional<double> re2{};  ///< The squared end-to-end distance, if some chains are linear.
  double rh = 0;                ///< The hydrodynamic radius: the inverse of the mean of 1 / Rh.
};

/// The force and torque of the fluid and the particles on a solid or a closed face, averaged over
/// the last two steps. It leaves out the pressure of the fluid at rest, and is zero at step 0.
struct WallLoad {
  std::string name;
  Double3 force{};
  Double3 torque{};  ///< About its pivot.
};

/// The force on whatever holds a type, averaged over the last two steps. For a fixed type it is
/// that of the fluid and the other particles. For a trapped type it is the opposite of the trap's
/// force.
struct AnchorLoad {
  std::string name;  ///< The type's.
  Double3 force{};
};

/// Of the fluid and the particles together.
struct ShearResponse {
  double offset = 0;  ///< How far the image above the box has slid.
  double stress = 0;
  std::optional<double> viscosity{};  ///< The stress over the rate, unless that is zero.
};

/// Totals over the whole box. They are the same on every rank, and for any number of ranks.
struct Observables {
  std::int64_t step = 0;
  double time = 0;
  double particle_kT = 0;  ///< With 3 degrees of freedom per free bead and 6 per body.
  double fluid_kT = 0;     ///< About the mean flow.
  double pair_energy = 0;
  double bond_energy = 0;
  double mass = 0;     ///< Of the fluid.
  Double3 momentum{};  ///< Of the fluid and the particles.
  Double3 flow{};      ///< The fluid's mean velocity.

  double wall_energy = 0;  ///< Of the particles' repulsion from walls.
  std::vector<WallLoad> walls{};

  /// Set only if the case has angles, dihedrals, traps or shear, respectively.
  std::optional<double> angle_energy{};
  std::optional<double> dihedral_energy{};
  std::optional<double> trap_energy{};
  std::optional<ShearResponse> shear{};

  /// Set only if [output] asks for it, and the case has what it measures.
  std::optional<SymmetricTensor> pressure{};        ///< Of the particles.
  std::optional<SymmetricTensor> fluid_pressure{};  ///< The traceless part of its momentum flux.
  std::optional<ChainSizes> chain_sizes{};

  std::vector<AnchorLoad> anchors{};  ///< One for each type that is fixed or trapped.

  /// All columns of observables.csv after `step`, also those that output.observables names.
  NamedValues columns{};
};

/// This rank's range of rows in the table of all particles, or of all rigid bodies, in id order.
struct ParticleFrame {
  std::int64_t first_row = 0;
  std::vector<ParticleId> id{};
  std::vector<std::int32_t>
      type{};                       ///< Index into Case::types, or for a body into Case::particles.
  std::vector<Double3> position{};  ///< Inside the box.
  std::vector<Double3> velocity{};
  std::vector<Int3> image{};

  std::vector<Double3> heading{};         ///< Empty without swimmers, and zero for other particles.
  std::vector<Quaternion> orientation{};  ///< Only bodies have these two.
  std::vector<Double3> angular_velocity{};
};

/// The fluid in a region of the global lattice, with x running fastest.
struct FluidFrame {
  Region region{};
  std::vector<double> density{};  ///< These two are zero in a solid.
  std::vector<Double3> velocity{};
  std::vector<std::uint8_t> solid{};
};

}  // namespace seston
