// The arrays under /fluid, /particles and /bodies.
#include "io/checkpoint/state_arrays.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "decomposition/communicator.hpp"
#include "io/checkpoint/plane_group.hpp"

namespace seston {
namespace {

using hdf5::Shape;
using hdf5::Slab;

constexpr hsize_t batch_rows = 1 << 20;

std::string particle_array(const std::string& name) { return "particles/" + name; }

/// Begins an array for each group of moments, in a writer or a reader.
template <class Archive>
std::vector<ArchiveArray> begin_fluid(Archive& archive, const FluidLayout& layout) {
  constexpr std::array names{"fluid/conserved", "fluid/stress", "fluid/kinetic"};
  std::vector<ArchiveArray> arrays;
  for (int group = 0; group < layout.groups; ++group) {
    Shape shape = hdf5::shape_of(layout.cells);
    shape.push_back(group_sizes[group]);
    const std::size_t bytes = group_bytes(layout.precision, group) / group_sizes[group];
    arrays.push_back(archive.begin_array(names[group], hdf5::float_type(bytes), shape));
  }
  return arrays;
}

/// Calls use(name, HDF5 type, shape of a row, member) for a member that is a number or a vector.
template <class Value, class State>
void describe_column(const auto& use, const std::string& name, Value State::*member) {
  if constexpr (std::is_arithmetic_v<Value>) {
    use(name, hdf5::type_of<Value>(), Shape{}, member);
  } else {
    using Number = std::remove_cvref_t<decltype(Value{}[0])>;
    use(name, hdf5::type_of<Number>(), Shape{sizeof(Value) / sizeof(Number)}, member);
  }
}

/// Describes the columns that all particles have, and those of `optional` that are saved.
void for_each_column(const ColumnSet& optional, const auto& use) {
  describe_column(use, "particles/id", &ParticleState::id);
  describe_column(use, "particles/type", &ParticleState::type);
  describe_column(use, "particles/position", &ParticleState::position);
  describe_column(use, "particles/image", &ParticleState::image);
  describe_column(use, "particles/velocity", &ParticleState::velocity);
  ParticleColumns::for_each([&]<class Column>(Column, std::size_t k) {
    if (Column::is_saved && optional[k])
      describe_column(use, particle_array(Column::name), Column::member);
  });
}

void for_each_body_column(const auto& use) {
  describe_column(use, "bodies/position", &BodyState::position);
  describe_column(use, "bodies/velocity", &BodyState::velocity);
  describe_column(use, "bodies/orientation", &BodyState::orientation);
  describe_column(use, "bodies/angular_momentum", &BodyState::angular_momentum);
  describe_column(use, "bodies/mass", &BodyState::mass);
  describe_column(use, "bodies/inertia", &BodyState::inertia);
  describe_column(use, "bodies/image", &BodyState::image);
  describe_column(use, "bodies/source", &BodyState::source);
  describe_column(use, "bodies/beads", &BodyState::beads);
  describe_column(use, "bodies/freedoms", &BodyState::freedoms);
}

/// Takes one column of this rank's rows through `move`, in batches.
template <class Value, class Move>
void in_batches(const Communicator& ranks, const Slab& mine, const Move& move) {
  std::vector<Value> values;
  hdf5::for_each_piece(ranks, mine, batch_rows, [&](const Slab& batch) {
    values.resize(batch.size[0]);
    move(batch, batch.first[0] - mine.first[0], values);
  });
}

/// A group member's row is its id, the other ids, the type and, except for a bond, the slot.
hsize_t row_length(const BondedKind& kind) { return kind.size + (kind == bond_kind ? 1 : 2); }

/// The arrays of bonds are there even if they are empty.
bool is_stored(const BondedKind& kind, const ParticleCounts& counts) {
  return kind == bond_kind || counts.group_members[kind] > 0;
}

std::vector<std::int64_t> to_rows(const BondedKind& kind, const std::vector<GroupMember>& members) {
  std::vector<std::int64_t> rows;
  rows.reserve(members.size() * row_length(kind));
  for (const GroupMember& member : members) {
    rows.push_back(member.particle);
    for (int n = 0; n < kind.size - 1; ++n) rows.push_back(member.others[n]);
    rows.push_back(member.type);
    if (kind != bond_kind) rows.push_back(member.slot);
  }
  return rows;
}

/// How many of the groups each particle is a member of.
std::vector<std::int32_t> count_memberships(const std::vector<ParticleState>& particles,
                                            const std::vector<GroupMember>& members) {
  std::vector<std::int32_t> counts(particles.size());
  auto member = members.begin();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (; member != members.end() && member->particle == particles[i].id; ++member) ++counts[i];
  }
  if (member != members.end()) throw std::logic_error("the groups are not in particle order");
  return counts;
}

std::vector<GroupMember> read_groups(const ArchiveReader& archive, const BondedKind& kind,
                                     std::size_t particles) {
  const std::string prefix = particle_array(kind.name);
  if (kind != bond_kind && !archive.has(prefix + "_ends")) return {};
  std::vector<std::int32_t> counts(particles);
  archive.read_rows(prefix + "_count", hdf5::type_of<std::int32_t>(), {}, particles, counts.data());
  std::vector<GroupMember> members(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  std::vector<std::int64_t> rows(members.size() * row_length(kind));
  archive.read_rows(prefix + "_ends", hdf5::type_of<std::int64_t>(), {row_length(kind)},
                    members.size(), rows.data());
  auto next = rows.begin();
  for (GroupMember& member : members) {
    member.particle = *next++;
    for (int n = 0; n < kind.size - 1; ++n) member.others[n] = *next++;
    member.type = std::int32_t(*next++);
    if (kind != bond_kind) member.slot = std::int32_t(*next++);
  }
  return members;
}

/// The first rank writes all bodies.
void write_bodies(ArchiveWriter& archive, const std::vector<BodyState>& bodies) {
  const std::size_t count = archive.ranks().rank() == 0 ? bodies.size() : 0;
  for_each_body_column([&]<class Value>(const std::string& name, hid_t type, const Shape& row,
                                        Value BodyState::*member) {
    std::vector<Value> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = bodies[i].*member;
    archive.add_rows(name, type, row, count, values.data());
  });
}

/// The first rank reads all bodies, and broadcasts them.
std::vector<BodyState> read_bodies(const ArchiveReader& archive) {
  std::vector<BodyState> bodies(hdf5::volume(archive.shape("bodies/mass")));
  const std::size_t count = archive.ranks().rank() == 0 ? bodies.size() : 0;
  for_each_body_column([&]<class Value>(const std::string& name, hid_t type, const Shape& row,
                                        Value BodyState::*member) {
    std::vector<Value> values(count);
    archive.read_rows(name, type, row, count, values.data());
    for (std::size_t i = 0; i < count; ++i) bodies[i].*member = values[i];
  });
  archive.ranks().broadcast(std::span(bodies));
  return bodies;
}

}  // namespace

void write_fluid(ArchiveWriter& archive, const FluidLayout& layout,
                 const std::function<void(const Region&, FluidSlab&)>& fetch) {
  auto arrays = begin_fluid(archive, layout);
  PlaneGroup group(layout.cells, layout.block, layout.precision, layout.groups, archive.ranks());
  FluidSlab piece;
  for (std::size_t round = 0; round < group.rounds(); ++round) {
    group.prepare(round, piece);
    const Slab slab = hdf5::slab_of(piece.region);
    group.gather(round, fetch, piece);
    for (int k = 0; k < layout.groups; ++k)
      archive.write(arrays[k], slab, (piece.*slab_groups[k]).data());
  }
  for (const ArchiveArray& array : arrays) archive.end_array(array);
}

void read_fluid(const ArchiveReader& archive, const FluidLayout& layout,
                const std::function<void(const FluidSlab&)>& take) {
  auto arrays = begin_fluid(archive, layout);
  PlaneGroup group(layout.cells, layout.block, layout.precision, layout.groups, archive.ranks());
  FluidSlab piece;
  for (std::size_t round = 0; round < group.rounds(); ++round) {
    group.prepare(round, piece);
    for (int k = 0; k < layout.groups; ++k)
      archive.read(arrays[k], hdf5::slab_of(piece.region), (piece.*slab_groups[k]).data());
    group.scatter(round, piece, take);
  }
  for (const ArchiveArray& array : arrays) archive.end_array(array);
}

ParticleWriter::ParticleWriter(ArchiveWriter& archive, const ParticleCounts& counts)
    : archive_(archive), counts_(counts), taken_{.columns = counts.columns} {
  const auto begin = [&](const std::string& name, hid_t type, hsize_t rows, const Shape& row) {
    arrays_.push_back(archive.begin_array(name, type, hdf5::stacked(rows, row)));
  };
  for_each_column(counts.columns,
                  [&](const std::string& name, hid_t type, const Shape& row, auto /*member*/) {
                    begin(name, type, counts.particles, row);
                  });
  for (const BondedKind& kind : bonded_kinds) {
    if (!is_stored(kind, counts)) continue;
    const std::string prefix = particle_array(kind.name);
    begin(prefix + "_count", hdf5::type_of<std::int32_t>(), counts.particles, {});
    begin(prefix + "_ends", hdf5::type_of<std::int64_t>(), counts.group_members[kind],
          {row_length(kind)});
  }
}

Slab ParticleWriter::take(std::int64_t& taken, std::size_t count) const {
  const hsize_t first = taken + archive_.ranks().sum_before(count);
  taken += archive_.ranks().sum(count);
  return hdf5::rows(first, count);
}

void ParticleWriter::append(const LocalSnapshot& share) {
  const Slab mine = take(taken_.particles, share.particles.size());
  auto array = arrays_.begin();
  const auto write_column = [&]<class Value>(const std::string& /*name*/, hid_t /*type*/,
                                             const Shape& /*row*/, Value ParticleState::*member) {
    const auto write = [&](const Slab& batch, std::size_t first, std::vector<Value>& values) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = share.particles[first + i].*member;
      archive_.write(*array, batch, values.data());
    };
    in_batches<Value>(archive_.ranks(), mine, write);
    ++array;
  };
  for_each_column(counts_.columns, write_column);
  for (const BondedKind& kind : bonded_kinds) {
    if (!is_stored(kind, counts_)) continue;
    const std::vector<GroupMember>& members = share.groups[kind];
    archive_.write(*array++, mine, count_memberships(share.particles, members).data());
    archive_.write(*array++, take(taken_.group_members[kind], members.size()),
                   to_rows(kind, members).data());
  }
  if (!share.bodies.empty()) write_bodies(archive_, share.bodies);
}

void ParticleWriter::finish() {
  if (taken_ != counts_) throw std::logic_error("the particles do not fill their arrays");
  for (const ArchiveArray& array : arrays_) archive_.end_array(array);
  arrays_.clear();
}

LocalSnapshot read_particles(const ArchiveReader& archive) {
  const hsize_t total = hdf5::volume(archive.shape("particles/id"));
  const int rank = archive.ranks().rank();
  const auto first_of = [&](int r) { return total * r / archive.ranks().size(); };
  const std::size_t count = first_of(rank + 1) - first_of(rank);

  LocalSnapshot share;
  share.particles.resize(count, ParticleState{});
  const auto read_column = [&]<class Value>(const std::string& name, hid_t type, const Shape& row,
                                            Value ParticleState::*member) {
    ArchiveArray array = archive.begin_array(name, type, hdf5::stacked(total, row));
    const auto read = [&](const Slab& batch, std::size_t first, std::vector<Value>& values) {
      archive.read(array, batch, values.data());
      for (std::size_t i = 0; i < values.size(); ++i)
        share.particles[first + i].*member = values[i];
    };
    in_batches<Value>(archive.ranks(), hdf5::rows(first_of(rank), count), read);
    archive.end_array(array);
  };
  ColumnSet stored;
  ParticleColumns::for_each(
      [&](auto column, std::size_t k) { stored[k] = archive.has(particle_array(column.name)); });
  for_each_column(stored, read_column);
  for (const BondedKind& kind : bonded_kinds)
    share.groups[kind] = read_groups(archive, kind, count);
  if (archive.has("bodies/mass")) share.bodies = read_bodies(archive);
  return share;
}

}  // namespace seston
