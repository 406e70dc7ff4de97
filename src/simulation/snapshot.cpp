#include "src/simulation/snapshot.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/case/case_file.hpp"
#include "io/checksum.hpp"
#include "src/engine/engine.hpp"
#include "src/simulation/checkpoint.hpp"

namespace seston {
namespace {

template <class... Values>
void require(bool holds, fmt::format_string<const Values&...> problem, const Values&... values) {
  if (!holds) throw InputError("snapshot: " + fmt::format(problem, values...));
}

template <class T>
bool is_finite(const Vec3<T>& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

bool is_in_box(const FixedPosition& position) { return inside_box(position) == position; }

/// What a rank has and wants of the fluid.
struct SlabOffer {
  Region has;
  Region wants;
  Precision precision;
  int groups;
};

/// For MPI_Alltoallw: the nodes of `whole` that lie in each rank's region, as a datatype each.
struct Subarrays {
  Subarrays(const Region& whole, const std::vector<SlabOffer>& offers, Region SlabOffer::*region,
            int node_bytes) {
    for (const SlabOffer& offer : offers) {
      const Region part = overlap(whole, offer.*region);
      counts.push_back(part.volume() > 0 ? 1 : 0);
      MPI_Datatype& type = types.emplace_back(MPI_BYTE);
      if (part.volume() == 0) continue;
      const Int3 first = part.first - whole.first;
      const std::array sizes{whole.size.z, whole.size.y, whole.size.x, node_bytes};
      const std::array subsizes{part.size.z, part.size.y, part.size.x, node_bytes};
      const std::array starts{first.z, first.y, first.x, 0};
      MPI_Type_create_subarray(4, sizes.data(), subsizes.data(), starts.data(), MPI_ORDER_C,
                               MPI_BYTE, &type);
      MPI_Type_commit(&type);
    }
  }
  Subarrays(const Subarrays&) = delete;
  ~Subarrays() {
    for (MPI_Datatype& type : types)
      if (type != MPI_BYTE) MPI_Type_free(&type);
  }

  std::vector<int> counts;
  std::vector<MPI_Datatype> types;
};

void check_slab_shape(const FluidSlab& slab, const Int3& cells) {
  const Region& region = slab.region;
  require(overlap(region, {.size = cells}).volume() == region.volume(),
          "fluid.region lies outside the lattice");
  for (int group = 0; group < moment_group_count; ++group) {
    const std::size_t bytes = (slab.*slab_groups[group]).size();
    const std::size_t expected = region.volume() * group_bytes(slab.precision, group);
    require(bytes == expected || (group == kinetic_group && bytes == 0),
            "fluid.{} has {} bytes, but its region and precision need {}",
            std::array{"conserved", "stress", "kinetic"}[group], bytes, expected);
  }
}

template <class Format>
void check_moments(const FluidSlab& slab) {
  using Real = typename Format::Real;
  using Pair = typename Format::Pair;
  for (Index n = 0; n < slab.region.volume(); ++n) {
    const auto& node = reinterpret_cast<const Conserved<Real>*>(slab.conserved.data())[n];
    bool is_valid = node.excess > -1 && std::isfinite(node.excess) && is_finite(node.momentum);
    for (const int group : {stress_group, kinetic_group}) {
      const std::vector<std::byte>& bytes = slab.*slab_groups[group];
      const std::size_t pairs = bytes.empty() ? 0 : group_sizes[group] / 2;
      for (std::size_t k = n * pairs; k < (n + 1) * pairs; ++k) {
        Real a = 0;
        Real b = 0;
        Format::unpack(reinterpret_cast<const Pair*>(bytes.data())[k], a, b);
        // Lattice stresses are far below 2, where the half-precision numbers end.
        is_valid = is_valid && std::abs(a) < 2 * Format::scale && std::abs(b) < 2 * Format::scale;
      }
    }
    if (is_valid) continue;
    const Int3 at = slab.region.node(n);
    require(false,
            "the fluid at node ({}, {}, {}) has a moment that is not finite, or far out of range",
            at.x, at.y, at.z);
  }
}

void check_clock(const Snapshot& state, const Engine& engine) {
  const Clock& clock = state.clock;
  const auto has_size = [](const std::vector<double>& list, std::size_t size) {
    return list.empty() || list.size() == size;
  };
  require(clock.step >= 0 && clock.noise_offset >= 0, "clock has a negative step");
  require(clock.coupling_iterations >= 0 && clock.coupling_iterations <= max_iterations &&
              has_size(clock.wall_loads, engine.clock.wall_loads.size()) &&
              has_size(clock.staggered_momentum, 3) &&
              has_size(clock.friction_impulse, engine.coupling ? 3 : 0) &&
              has_size(clock.held_bodies, 6 * state.bodies.size()) &&
              (!clock.holds_velocities || clock.step % engine.model.substeps() != 0),
          "clock does not fit this simulation");
  const Units& units = state.units;
  const Units expected = state.settings->fluid ? lattice_units(*state.settings) : units;
  require(units == expected && units.time == engine.model.units.time && units.length > 0 &&
              units.mass > 0 && std::isfinite(units.energy()),
          "units are not those that it was taken in");
}

void check_bodies(const std::vector<BodyState>& bodies, const std::vector<BodyState>& present) {
  require(bodies.size() == present.size(), "it has {} bodies, but the simulation has {}",
          bodies.size(), present.size());
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const BodyState& body = bodies[b];
    const Quaternion& q = body.orientation;
    require(is_in_box(body.position), "body {} has no valid position in the box", b + 1);
    require(is_finite(body.velocity) && is_finite(body.angular_momentum),
            "body {} has a velocity or an angular momentum that is not finite", b + 1);
    require(std::abs(std::inner_product(q.begin(), q.end(), q.begin(), 0.0) - 1) < 1e-6,
            "the orientation of body {} is no unit quaternion", b + 1);
    require(body.source == present[b].source && body.beads == present[b].beads &&
                body.freedoms == present[b].freedoms && body.mass > 0 && std::isfinite(body.mass) &&
                is_finite(body.inertia) &&
                std::min({body.inertia.x, body.inertia.y, body.inertia.z}) >= 0,
            "body {} has another source, other beads, or no valid mass and inertia", b + 1);
  }
}

/// The case's limits and scales were chosen for the tables in use, so no other may come into use.
void check_types(const Snapshot& state, const Usage& usage) {
  const auto in_use = [&](const auto& tables) {
    std::vector<bool> is_used;
    for (const auto& table : tables) is_used.push_back(usage.has(table));
    return [is_used](std::size_t type) { return type < is_used.size() && is_used[type]; };
  };
  const auto is_particle_type = in_use(state.settings->types);
  for (const ParticleState& particle : state.particles) {
    require(is_particle_type(particle.type),
            "particle {} has type {}, which no particle of the case has", particle.id,
            particle.type);
  }
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    const auto is_group_type = in_use(*state.settings.*tables);
    for (const GroupMember& member : state.groups[kind]) {
      require(
          is_group_type(member.type) && member.slot >= 0 && member.slot < kind.size,
          "one of the {} of particle {} has a type that the case does not use, or no valid slot",
          kind.plural, member.particle);
    }
  });
}

void check_particle(const ParticleState& particle, std::ptrdiff_t body_count) {
  const ParticleId id = particle.id;
  require(id >= 0 && id <= max_particle_id, "the id {} is not from 0 to {}", id, max_particle_id);
  require(is_in_box(particle.position), "particle {} has no valid position in the box", id);
  require(is_finite(particle.velocity) && is_finite(particle.director) &&
              is_finite(particle.held_velocity),
          "particle {} has a velocity or a director that is not finite", id);
  require(particle.body >= 0 && particle.body <= body_count, "particle {} is in body {} of {}", id,
          particle.body, body_count);
}

/// The particles are in id order, and this rank has all of their groups.
void check_groups(const Snapshot& state, const BondedKind& kind, const Engine& engine) {
  const auto hash = [](const GroupMember& member) {
    return checksum({reinterpret_cast<const char*>(&member), sizeof(member)});
  };
  // Each member vouches for all members of its group, so that the sum vanishes if all exist.
  std::uint64_t balance = 0;
  engine.ranks.collectively([&] {
    for (const GroupMember& member : state.groups[kind]) {
      const BondedGroup group = member.group();
      require(std::ranges::binary_search(state.particles, member.particle, {}, &ParticleState::id),
              "one of the {} has particle {}, which does not exist", kind.plural, member.particle);
      require(std::count(group.particles.begin(), group.particles.begin() + kind.size,
                         member.particle) == 1,
              "one of the {} has particle {} twice", kind.plural, member.particle);
      for (int k = 0; k < kind.size; ++k) balance += hash(member_of(kind, group, k)) - hash(member);
    }
  });
  require(engine.ranks.sum(balance) == 0,
          "some of the {} are not stored with each of their particles, as add_group() stores them",
          kind.plural);
  const std::int64_t members = engine.ranks.sum(std::ssize(state.groups[kind]));
  const std::int64_t expected =
      engine.particles ? engine.particles->counts().group_members[kind] : 0;
  require(members == expected, "it has {} {}, but the simulation has {}", members / kind.size,
          kind.plural, expected / kind.size);
}

}  // namespace

FluidSlab redistribute(const FluidSlab& own, const Region& wanted, const Communicator& ranks) {
  const std::vector<SlabOffer> offers = ranks.gather(
      std::vector<SlabOffer>{{.has = own.region,
                              .wants = wanted,
                              .precision = own.precision,
                              .groups = own.kinetic.empty() ? kinetic_group : moment_group_count}});
  const SlabOffer format =
      std::ranges::max(offers, {}, [](const SlabOffer& offer) { return offer.has.volume(); });
  ranks.collectively([&] {
    std::vector<Region> parts;
    std::int64_t nodes = 0;
    for (const SlabOffer& offer : offers) {
      const Region part = overlap(offer.has, wanted);
      if (part.volume() == 0) continue;
      require(offer.precision == format.precision && offer.groups == format.groups,
              "the ranks' parts of the fluid differ in precision, or in having kinetic modes");
      for (const Region& other : parts)
        require(overlap(part, other).volume() == 0, "two ranks have the same part of the fluid");
      parts.push_back(part);
      nodes += part.volume();
    }
    require(nodes == wanted.volume(), "no rank has some of the fluid's nodes");
  });

  FluidSlab slab{.precision = format.precision, .region = wanted};
  const std::vector<int> no_offsets(offers.size());
  for (int group = 0; group < format.groups; ++group) {
    const auto node_bytes = static_cast<int>(group_bytes(format.precision, group));
    (slab.*slab_groups[group]).resize(wanted.volume() * node_bytes);
    const Subarrays sent(own.region, offers, &SlabOffer::wants, node_bytes);
    const Subarrays received(wanted, offers, &SlabOffer::has, node_bytes);
    MPI_Alltoallw((own.*slab_groups[group]).data(), sent.counts.data(), no_offsets.data(),
                  sent.types.data(), (slab.*slab_groups[group]).data(), received.counts.data(),
                  no_offsets.data(), received.types.data(), ranks.handle());
  }
  return slab;
}

void broadcast_header(Snapshot& state, const Communicator& ranks) {
  const int root = ranks.min(state.settings ? ranks.rank() : ranks.size());
  require(root < ranks.size(), "it is empty on every rank. Take one with snapshot()");
  const auto share = [&](auto&... values) { (ranks.broadcast(std::span(&values, 1), root), ...); };
  const auto share_list = [&](auto& list) {
    std::size_t size = list.size();
    share(size);
    list.resize(size);
    ranks.broadcast(std::span(list), root);
  };

  Clock& clock = state.clock;
  const std::int64_t own_step = clock.step;
  share(clock.step, clock.noise_offset, clock.coupling_iterations, clock.is_stabilized,
        clock.first_offset, clock.holds_velocities, state.offset, state.has_nonuniform_flow,
        state.units);
  ranks.collectively([&] {
    require(!state.settings || own_step == clock.step, "rank {} has step {}, and rank {} step {}",
            root, clock.step, ranks.rank(), own_step);
  });
  for (const auto& [name, list] : carried_sums) share_list(clock.*list);
  share_list(state.bodies);
  std::string text = ranks.rank() == root ? to_toml(*state.settings) : "";
  share_list(text);
  state.settings = std::make_shared<const Case>(parse_case(text, "the snapshot's case"));
}

void check_and_distribute(Snapshot& state, const Engine& engine, const Usage& usage) {
  const Communicator& ranks = engine.ranks;
  const Model& model = engine.model;
  ranks.collectively([&] {
    check_clock(state, engine);
    check_bodies(state.bodies, engine.body_states());
    for (const ParticleState& particle : state.particles)
      check_particle(particle, std::ssize(state.bodies));
    check_types(state, usage);
    check_slab_shape(state.fluid, model.fluid ? model.fluid->cells : Int3{});
    with_format(state.fluid.precision,
                [&]<class Format>(Format) { check_moments<Format>(state.fluid); });
  });
  const std::int64_t count = ranks.sum(std::ssize(state.particles));
  require(count == model.particle_count, "the ranks have {} particles, but the simulation has {}",
          count, model.particle_count);

  distribute_by_id(state, ranks);
  std::vector<std::int64_t> beads(state.bodies.size() + 1);
  ranks.collectively([&] {
    for (std::size_t i = 0; i < state.particles.size(); ++i) {
      const ParticleId id = state.particles[i].id;
      require(i == 0 || id != state.particles[i - 1].id, "two particles have the id {}", id);
      ++beads[state.particles[i].body];
    }
  });
  ranks.reduce_in_place(std::span(beads), MPI_SUM);
  for (std::size_t b = 1; b < beads.size(); ++b) {
    require(beads[b] == state.bodies[b - 1].beads,
            "{} particles are in body {}, which has {} beads", beads[b], b,
            state.bodies[b - 1].beads);
  }
  for (const BondedKind& kind : bonded_kinds) check_groups(state, kind, engine);
  if (model.fluid) state.fluid = redistribute(state.fluid, engine.fluid_region(), ranks);
}

}  // namespace seston
