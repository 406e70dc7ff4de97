// The exact state of a run, as plain data that the engine and the checkpoint files share.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include "seston/bonded_groups.hpp"
#include "seston/vec3.hpp"

namespace seston {

/// The engine's units, in the case's own. With a fluid they are lattice units: the spacing, the
/// time step and the mean mass of a node.
struct Units {
  double length = 1;
  double time = 1;
  double mass = 1;

  bool operator==(const Units&) const = default;

  constexpr double velocity() const { return length / time; }
  constexpr double momentum() const { return mass * velocity(); }
  constexpr double force() const { return momentum() / time; }
  constexpr double energy() const { return force() * length; }
};

/// A position as a fixed-point fraction of the box, from its origin: `box_ticks` make one edge.
using FixedPosition = Vec3<std::int64_t>;
inline constexpr int box_bits = 60;
inline constexpr std::int64_t box_ticks = std::int64_t{1} << box_bits;

/// How far the image above a sheared box has slid along x: whole boxes, and the rest.
struct LeesEdwardsOffset {
  std::int64_t whole_boxes = 0;
  std::int64_t ticks = 0;

  bool operator==(const LeesEdwardsOffset&) const = default;
};

struct ParticleState {
  ParticleId id = 0;
  FixedPosition position{};  ///< Inside the box.
  Double3 velocity{};        ///< In the engine's units. After a step, it lacks the last half kick.
  Int3 image{};
  std::int32_t type = 0;  ///< Index into Case::types.

  // Each of the remaining fields has a column below. It is zero in a case that has no use for it.

  /// A swimmer's heading, or a rigid bead's body-frame position, in the engine's units.
  Float3 director{};
  std::int32_t body = 0;  ///< Counts from 1, or is 0 for a free particle.
  /// With substeps, between two fluid steps: the velocity at the end of the earlier one.
  Double3 held_velocity{};
};

/// An optional per-particle array. Storage, sorting, migration, ghosts and checkpoints follow from
/// this declaration, and kernels reach the array through ParticleArrays::column.
template <auto Member>
struct ParticleColumn {
  static constexpr auto member = Member;
  using Value = std::remove_reference_t<decltype(std::declval<ParticleState&>().*Member)>;

  static constexpr bool migrates = true;     ///< If not, a rebuild of the lists sets it to zero.
  static constexpr bool is_ghosted = false;  ///< If so, ghosts have the value of the last rebuild.
  static constexpr bool is_saved = true;     ///< In checkpoints, as particles/`name`.
};

struct HeldVelocityColumn : ParticleColumn<&ParticleState::held_velocity> {
  static constexpr const char* name = "held_velocity";
};
struct DirectorColumn : ParticleColumn<&ParticleState::director> {
  static constexpr const char* name = "attitude";
};
struct BodyColumn : ParticleColumn<&ParticleState::body> {
  static constexpr const char* name = "body";
  static constexpr bool is_ghosted = true;
};

template <class... Columns>
struct ColumnList {
  static constexpr std::size_t count = sizeof...(Columns);
  static constexpr std::array<std::size_t, count> value_bytes{sizeof(typename Columns::Value)...};
  static constexpr std::size_t ghosted_bytes =
      ((Columns::is_ghosted ? sizeof(typename Columns::Value) : 0) + ...);

  template <class Column>
  static constexpr std::size_t index = std::variant<Columns...>(Column{}).index();

  /// Calls visit(column, index) for each column.
  template <class Visit>
  static constexpr void for_each(const Visit& visit) {
    (visit(Columns{}, index<Columns>), ...);
  }
};
using ParticleColumns = ColumnList<HeldVelocityColumn, DirectorColumn, BodyColumn>;
using ColumnSet = std::bitset<ParticleColumns::count>;

/// A rotation as a unit quaternion, the real part first.
using Quaternion = std::array<double, 4>;

/// A rigid body, in the engine's units. Every rank holds all of them.
struct BodyState {
  FixedPosition position{};  ///< Of its centre of mass, inside the box.
  Double3 velocity{};
  Quaternion orientation{};  ///< From its own frame to that of the box.
  Double3 angular_momentum{};
  double mass{};
  Double3 inertia{};  ///< About the axes of its own frame, the principal ones; rising from x to z.
  Int3 image{};
  std::int32_t source{};  ///< Index into Case::particles.
  std::int32_t beads{};
  std::int32_t freedoms{};  ///< 6, or 5 if its beads lie on a line, or 3 on a point.
};

/// Some of the particles, with the bonded groups that they are members of.
struct LocalSnapshot {
  std::vector<ParticleState> particles{};
  BondedGroups groups{};
  std::vector<BodyState> bodies{};
};

/// What the snapshots of all ranks hold together.
struct ParticleCounts {
  std::int64_t particles = 0;
  PerKind<std::int64_t> group_members{};
  ColumnSet columns{};  ///< The optional columns that are in use.

  bool operator==(const ParticleCounts&) const = default;
};

enum class Precision { mixed, single, full };  // `full` is "double" in a case file

/// Bytes in one of a node's four conserved moments: density - 1, then momentum x, y and z.
constexpr std::size_t conserved_bytes(Precision precision) {
  return precision == Precision::full ? 8 : 4;
}

/// Bytes in one of a node's six non-equilibrium stress modes: trace, 2xx - yy - zz, yy - zz, xy,
/// yz and zx. Two bytes are an IEEE half-precision number that holds 2^15 times the mode.
constexpr std::size_t stress_bytes(Precision precision) {
  return precision == Precision::mixed ? 2 : conserved_bytes(precision);
}

/// A node's moments come in these groups. Only the TRT collision keeps the kinetic ones, which are
/// stored like the stress: nine modes and a zero.
enum MomentGroup { conserved_group, stress_group, kinetic_group, moment_group_count };
inline constexpr std::array<std::size_t, moment_group_count> group_sizes{4, 6, 10};

constexpr std::size_t group_bytes(Precision precision, int group) {
  return group_sizes[group] *
         (group == conserved_group ? conserved_bytes(precision) : stress_bytes(precision));
}

/// The stored moments of a region of the global lattice, in lattice units.
struct FluidSlab {
  Precision precision = Precision::single;
  Region region{};
  std::vector<std::byte> conserved{};  ///< Shaped (z, y, x, 4).
  std::vector<std::byte> stress{};     ///< Shaped (z, y, x, 6).
  std::vector<std::byte> kinetic{};    ///< Shaped (z, y, x, 10), or empty.
};
inline constexpr std::array slab_groups{&FluidSlab::conserved, &FluidSlab::stress,
                                        &FluidSlab::kinetic};

}  // namespace seston
