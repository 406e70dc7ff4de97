// A rank's particles as kernels see them: its own, sorted by cell, and then the ghosts.
#pragma once

#include <limits>

#include "kernels/core/space.hpp"
#include "kernels/core/striped.hpp"

namespace seston {

struct Identity {
  ParticleId id;
  Int3 image;
  Index type;
};

/// A run of entries in a pool.
struct alignas(8) Span {
  Index first;
  Index count;
};

/// What the last rebuild noted about a particle.
struct ListEntry {
  Span neighbours;
  Vec3<std::uint32_t> anchor;  ///< Its site at the time.
  Index is_ghosted;            ///< Whether another rank holds a copy.
};

/// What a particle gives to the fluid in this step.
struct Impulse {
  Int3 at;  ///< In cells, in fixed point: see LatticeMap.
  Float3 amount;
};

/// The nodes of its stencil that a particle can see, and the wall that stands in for the others.
struct StencilMask {
  static constexpr std::uint64_t all = ~std::uint64_t{0};
  SESTON_HD static std::uint64_t bit(const Int3& node) {
    return std::uint64_t{1} << (node.x + 4 * node.y + 16 * node.z);
  }

  std::uint64_t nodes = all;
  Float3 wall_velocity{};
  Index wall = 0;
};

/// The other end of a bond: by id in the state, and by place in the lists made from it. A
/// particle's bonds are followed by two such words for each angle that it is a corner of.
struct BondWord {
  static constexpr std::uint64_t angle_flag = 1 << 15;

  std::uint64_t other : 48;
  std::uint64_t type : 16;

  static constexpr std::uint64_t angle_code(const AngleEnd& end) {
    return angle_flag + 2 * end.type + end.is_vertex;
  }
  SESTON_HD bool is_angle() const { return type >= angle_flag; }
  SESTON_HD bool is_vertex() const { return type % 2 == 1; }
  SESTON_HD Index angle_type() const { return (type - angle_flag) / 2; }
};
inline constexpr std::size_t max_bond_types = BondWord::angle_flag / 2;  ///< And as many of angles.

/// As in ParticleState.
struct alignas(16) Director {
  Float3 vector;
  std::int32_t body;
};

/// Stands in the x of a particle that has left for another rank.
inline constexpr std::int64_t departed = std::numeric_limits<std::int64_t>::min();

struct ParticleArrays {
  Striped<FixedPosition> position;
  Striped<Double3> velocity;
  Striped<Identity> identity;
  Striped<ListEntry> listing;
  Striped<Impulse> impulse;
  Striped<StencilMask> mask;  ///< Null unless there are walls in a fluid.
  CompactPosition* compact_positions;
  CompactPosition* next_compact_positions;  ///< A step writes these while it reads the others.
  Span* bonds;                              ///< Into the next two.
  BondWord* partner_ids;
  BondWord* partner_indices;
  Director* directors;       ///< Null without swimmers or rigid bodies.
  Double3* held_velocities;  ///< Null without substeps.

  SESTON_HD Director director_of(Index i) const {
    return directors != nullptr ? directors[i] : Director{};
  }
  SESTON_HD bool is_rigid(Index i) const { return director_of(i).body != 0; }
  SESTON_HD bool share_a_body(Index i, Index j) const {
    return is_rigid(i) && directors[j].body == directors[i].body;
  }
  SESTON_HD bool has_masks() const { return mask.words != nullptr; }
  SESTON_HD StencilMask mask_of(Index i) const { return has_masks() ? mask[i] : StencilMask{}; }

  /// With the position brought inside the box.
  SESTON_HD ParticleState state(Index i) const {
    const Identity who = identity[i];
    const FixedPosition at = position[i];
    const Director director = director_of(i);
    return {who.id,
            inside_box(at),
            velocity[i],
            who.image + crossings(at),
            static_cast<std::int32_t>(who.type),
            director.vector,
            director.body,
            held_velocities != nullptr ? held_velocities[i] : Double3{}};
  }

  SESTON_HD void set_state(Index i, const ParticleState& to) const {
    position.set(i, to.position);
    velocity.set(i, to.velocity);
    identity.set(i, {to.id, to.image, static_cast<Index>(to.type)});
    if (directors != nullptr) directors[i] = {to.director, to.body};
    if (held_velocities != nullptr) held_velocities[i] = to.held_velocity;
  }
};

}  // namespace seston
