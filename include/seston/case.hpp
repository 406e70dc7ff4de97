// All that a case file says, in the user's own units. docs/case-file.md has the keys.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "seston/error.hpp"
#include "seston/potentials.hpp"
#include "seston/state.hpp"
#include "seston/vec3.hpp"

namespace seston {

struct RunSettings {
  double dt = 0;
  std::int64_t steps = 0;
  double kT = 0;
  std::uint64_t seed = 0;
  double tolerance = 0.005;  ///< The relative error in temperature that is accepted.
};

struct BoxSettings {
  std::optional<Double3> size;    ///< Default: the data file's.
  std::optional<Double3> origin;  ///< Default: the data file's if its size is used, else zero.
  Vec3<bool> periodic{true, true, true};
};

enum class CollisionKind { regularized, trt };

struct FluidSettings {
  std::optional<double> spacing{};  ///< A case gives this or `cells`.
  std::optional<Int3> cells{};
  double density = 0;
  double kinematic_viscosity = 0;
  std::optional<double> bulk_viscosity{};  ///< Kinematic, like the one above.
  Double3 force_density{};
  Double3 initial_velocity{};
  int stencil = 3;
  std::optional<Precision> precision{};      ///< Empty for "auto".
  std::optional<CollisionKind> collision{};  ///< Empty for "auto".
  std::optional<double> trt_lambda{};        ///< Default: 3/16, unless "auto" chooses another.
  int substeps = 1;                          ///< Particle steps in one of the fluid.
};

struct ParticleType {
  std::string name{};
  std::optional<double> mass{};      ///< Default: the data file's, else 1.
  std::optional<double> friction{};  ///< A case gives this or `radius`.
  std::optional<double> radius{};
  Double3 force{};
  std::optional<double> wall_distance{};  ///< With `wall_epsilon`, it sets the wall repulsion.
  std::optional<double> wall_epsilon{};
  bool fixed = false;

  std::optional<Double3> trap_stiffness{};  ///< By axis. The trap is at trap_center at time 0.
  Double3 trap_center{};
  Double3 trap_velocity{};

  Double3 oscillating_force{};  ///< Times cos(2 pi time / period).
  std::optional<double> oscillation_period{};

  double thrust = 0;  ///< A swimmer's. The fluid gets the opposite, dipole_length behind it.
  double dipole_length = 0;
  std::optional<double> rotational_diffusion{};
};

struct PairSettings {
  std::string name{};
  std::array<std::string, 2> types{};
  PairPotential potential{};
};

/// One type of bonded group, such as [bonds.NAME].
template <const BondedKind& Kind, class Potential>
struct BondedSettings {
  static constexpr BondedKind kind = Kind;
  std::string name;
  Potential potential;
};
using BondSettings = BondedSettings<bond_kind, BondPotential>;
using AngleSettings = BondedSettings<angle_kind, AnglePotential>;
using DihedralSettings = BondedSettings<dihedral_kind, DihedralPotential>;

struct ListSource {
  std::string type{};
  std::vector<Double3> positions{};
  std::vector<Double3> velocities{};    ///< Empty, or one for each position.
  std::vector<Double3> orientations{};  ///< Empty, or one for each swimmer.
};

struct RandomSource {
  std::string type;
  std::int64_t count = 0;
  std::optional<std::array<Double3, 2>> region;  ///< Low and high corner. Default: the box.
};

struct ChainSource {
  std::string type{};
  std::string bond{};
  std::int64_t count = 0;
  std::int64_t length = 0;
  std::optional<std::array<Double3, 2>> region{};  ///< Low and high corner. Default: the box.
  std::optional<std::string> angle{};
  std::optional<std::string> dihedral{};

  /// The name of the table that the chains' groups of a kind use, if they have that kind.
  std::optional<std::string> type_of(const BondedKind& kind) const {
    return PerKind<std::optional<std::string>>{bond, angle, dihedral}[kind];
  }
  std::int64_t group_count(const BondedKind& kind) const {
    return type_of(kind) && length >= kind.size ? count * (length - kind.size + 1) : 0;
  }
};

struct LammpsSource {
  std::filesystem::path file{};  ///< As it can be opened from the working directory.
  std::optional<std::string> atom_style{};
  Int3 replicate{1, 1, 1};
  bool rigid = false;  ///< Each molecule but number 0 is a rigid body.
};

/// Rigid shells of beads. Their type gives neither their friction nor their mass.
struct SphereSource {
  std::string type;
  double radius = 0;                  ///< Hydrodynamic.
  std::optional<std::int64_t> count;  ///< A case gives this or `positions`.
  std::optional<std::vector<Double3>> positions;
  std::optional<double> mass;  ///< These are for a whole sphere, beyond the enclosed fluid's.
  Double3 force{};
  Double3 torque{};
  std::optional<std::int64_t> beads;
  std::optional<double> shell_radius;  ///< Default: these two are calibrated to the radius.
  std::optional<double> friction;      ///< Of one bead.
};

struct ParticleSource {
  std::string name;
  std::variant<ListSource, RandomSource, ChainSource, LammpsSource, SphereSource> kind;
};

/// The fluid is on the side that the normal points to.
struct PlaneShape {
  Double3 point{};
  Double3 normal{};
};

struct SphereShape {
  Double3 center{};
  double radius = 0;
};

/// Spheres that may overlap, at given centres or else at random.
struct SpheresShape {
  std::optional<std::vector<Double3>> centers;  ///< A case gives this or `porosity`.
  std::optional<double> porosity;
  double radius = 0;
  std::uint64_t seed = 0;
};

struct CylinderShape {
  Double3 center{};
  Double3 axis{};
  double radius = 0;
  std::optional<double> length;  ///< Default: endless.
};

struct BoxShape {
  Double3 low{};
  Double3 high{};
};

/// A vertex v of the file lies at scale * v + translate.
struct StlShape {
  std::filesystem::path file;  ///< As it can be opened from the working directory.
  double scale = 1;
  Double3 translate{};
};

struct VoxelShape {
  std::filesystem::path file;  ///< As it can be opened from the working directory.
  Int3 dimensions{};
  int solid_value = 1;
  std::optional<double> voxel_size;  ///< Default: the image is as large as the box.
  std::optional<Double3> origin;     ///< The image's low corner. Default: the box's.
};

struct SolidSettings {
  std::string name{};
  std::variant<PlaneShape, SphereShape, SpheresShape, CylinderShape, BoxShape, StlShape, VoxelShape>
      shape;
  bool invert = false;
  Double3 velocity{};
  Double3 angular_velocity{};
  std::optional<Double3> pivot{};  ///< For turning and for torques. Default: the shape's centre.
};

/// Face number f lies across axis f / 2.
inline constexpr std::array<std::string_view, 6> face_names{"x_low",  "x_high", "y_low",
                                                            "y_high", "z_low",  "z_high"};

struct FaceSettings {
  std::string name;                 ///< One of `face_names`.
  std::optional<Double3> velocity;  ///< A case gives this or `pressure`.
  std::optional<double> pressure;   ///< Above that of the fluid at rest.
};

enum class Axis { x, y, z };

struct OutputSettings {
  std::int64_t log_every = 100;
  std::int64_t trajectory_every = 0;
  std::int64_t bodies_every = 0;
  std::int64_t fields_every = 0;
  int fields_stride = 1;
  std::array<std::optional<double>, 3> fields_slice;  ///< Where the fields are cut, by axis.
  std::int64_t checkpoint_every = 0;
  double checkpoint_minutes = 15;
  bool pressure = false;
  bool chain_sizes = false;
  std::optional<std::vector<std::string>> observables{};  ///< Further ones, by name.
  std::int64_t correlations_every = 0;
  std::int64_t profile_every = 0;
  std::optional<Axis> profile_axis;
  std::optional<int> profile_bins;  ///< Default: one for each layer of cells, or else 50.
  std::int64_t averages_from = 0;   ///< Correlations and profiles take no earlier samples.
};

/// Lees-Edwards: flow along x, gradient along y, at rest in the middle of the box.
struct ShearSettings {
  double rate = 0;
  bool developed = false;  ///< Whether a new flow starts with the linear profile, or at rest.
};

struct Case {
  RunSettings run{};
  BoxSettings box{};
  std::optional<FluidSettings> fluid{};
  std::vector<ParticleType> types{};  ///< These lists keep the order of the file.
  std::vector<PairSettings> pairs{};
  std::vector<BondSettings> bonds{};
  std::vector<AngleSettings> angles{};
  std::vector<DihedralSettings> dihedrals{};
  std::vector<ParticleSource> particles{};
  std::vector<SolidSettings> solids{};
  std::vector<FaceSettings> faces{};
  std::optional<ShearSettings> shear{};
  OutputSettings output{};

  /// Where each dotted key and table was given, such as "melt.toml:12" or "--set". The empty key
  /// names the file.
  std::map<std::string, std::string, std::less<>> origins{};

  /// An error that reads "melt.toml:12: fluid.spacing: PROBLEM". A key that was not given takes
  /// the place of its table.
  InputError error(std::string_view key, std::string_view problem) const;
};

/// Calls visit(kind, pointer to the member of Case that lists its types) for each bonded kind.
void for_each_bonded_kind(const auto& visit) {
  visit(bond_kind, &Case::bonds);
  visit(angle_kind, &Case::angles);
  visit(dihedral_kind, &Case::dihedrals);
}

/// Reads a case file and applies `overrides`, each a dotted KEY=VALUE. Throws InputError.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The same for a case held in memory. Messages call it `file`, and its paths are relative to that.
Case parse_case(std::string_view text, const std::filesystem::path& file = "case.toml",
                const std::vector<std::string>& overrides = {});

}  // namespace seston
