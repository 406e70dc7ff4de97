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

/// Calls `use` with the name, the HDF5 type, the shape of a row and the member for each column.
template <class Use>
void for_each_column(const ParticleCounts& counts, const Use& use) {
  using hdf5::type_of;
  use("particles/id", type_of<std::int64_t>(), Shape{}, &ParticleState::id);
  use("particles/type", type_of<std::int32_t>(), Shape{}, &ParticleState::type);
  use("particles/position", type_of<std::int64_t>(), Shape{3}, &ParticleState::position);
  use("particles/image", type_of<std::int32_t>(), Shape{3}, &ParticleState::image);
  use("particles/velocity", type_of<double>(), Shape{3}, &ParticleState::velocity);
  if (counts.has_held_velocities)
    use("particles/held_velocity", hdf5::type_of<double>(), Shape{3},
        &ParticleState::held_velocity);
  if (!counts.has_directors) return;
  use("particles/attitude", hdf5::float_type(sizeof(float)), Shape{3}, &ParticleState::director);
  use("particles/body", type_of<std::int32_t>(), Shape{}, &ParticleState::body);
}

template <class Use>
void for_each_body_column(const Use& use) {
  using hdf5::type_of;
  use("bodies/position", type_of<std::int64_t>(), Shape{3}, &BodyState::position);
  use("bodies/velocity", type_of<double>(), Shape{3}, &BodyState::velocity);
  use("bodies/orientation", type_of<double>(), Shape{4}, &BodyState::orientation);
  use("bodies/angular_momentum", type_of<double>(), Shape{3}, &BodyState::angular_momentum);
  use("bodies/mass", type_of<double>(), Shape{}, &BodyState::mass);
  use("bodies/inertia", type_of<double>(), Shape{3}, &BodyState::inertia);
  use("bodies/image", type_of<std::int32_t>(), Shape{3}, &BodyState::image);
  use("bodies/source", type_of<std::int32_t>(), Shape{}, &BodyState::source);
  use("bodies/beads", type_of<std::int32_t>(), Shape{}, &BodyState::beads);
  use("bodies/freedoms", type_of<std::int32_t>(), Shape{}, &BodyState::freedoms);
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

/// The ends of bonds and of angles are stored as they are, in rows of 64-bit integers.
template <class End>
constexpr hsize_t end_columns = sizeof(End) / sizeof(std::int64_t);
static_assert(end_columns<HalfBond> == 3 && end_columns<AngleEnd> == 5);

/// How many of the ends each particle has.
template <class End>
std::vector<std::int32_t> count_ends(const std::vector<ParticleState>& particles,
                                     const std::vector<End>& ends) {
  std::vector<std::int32_t> counts(particles.size());
  auto end = ends.begin();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (; end != ends.end() && end->particle == particles[i].id; ++end) ++counts[i];
  }
  if (end != ends.end()) throw std::logic_error("the ends are not in particle order");
  return counts;
}

template <class End>
std::vector<End> read_ends(const ArchiveReader& archive, const std::string& prefix,
                           std::size_t particles) {
  std::vector<std::int32_t> counts(particles);
  archive.read_rows(prefix + "_count", hdf5::type_of<std::int32_t>(), {}, particles, counts.data());
  std::vector<End> ends(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  archive.read_rows(prefix + "_ends", hdf5::type_of<std::int64_t>(), {end_columns<End>},
                    ends.size(), ends.data());
  return ends;
}

/// The first rank writes them all.
void write_bodies(ArchiveWriter& archive, const std::vector<BodyState>& bodies) {
  const std::size_t count = archive.ranks().rank() == 0 ? bodies.size() : 0;
  for_each_body_column(
      [&]<class Value>(const char* name, hid_t type, const Shape& row, Value BodyState::*member) {
        std::vector<Value> values(count);
        for (std::size_t i = 0; i < count; ++i) values[i] = bodies[i].*member;
        archive.add_rows(name, type, row, count, values.data());
      });
}

/// The first rank reads them all, and tells the others.
std::vector<BodyState> read_bodies(const ArchiveReader& archive) {
  std::vector<BodyState> bodies(hdf5::volume(archive.shape("bodies/mass")));
  const std::size_t count = archive.ranks().rank() == 0 ? bodies.size() : 0;
  for_each_body_column(
      [&]<class Value>(const char* name, hid_t type, const Shape& row, Value BodyState::*member) {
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
    : archive_(archive), counts_(counts) {
  const auto begin = [&](const std::string& name, hid_t type, hsize_t rows, const Shape& row) {
    arrays_.push_back(archive.begin_array(name, type, hdf5::stacked(rows, row)));
  };
  const auto begin_ends = [&](const std::string& prefix, hsize_t rows, hsize_t columns) {
    begin(prefix + "_count", hdf5::type_of<std::int32_t>(), counts.particles, {});
    begin(prefix + "_ends", hdf5::type_of<std::int64_t>(), rows, {columns});
  };
  for_each_column(counts, [&](const char* name, hid_t type, const Shape& row, auto /*member*/) {
    begin(name, type, counts.particles, row);
  });
  begin_ends("particles/bond", counts.half_bonds, end_columns<HalfBond>);
  if (counts.angle_ends > 0)
    begin_ends("particles/angle", counts.angle_ends, end_columns<AngleEnd>);
}

Slab ParticleWriter::take(std::int64_t& taken, std::size_t count) const {
  const hsize_t first = taken + archive_.ranks().sum_before(count);
  taken += archive_.ranks().sum(count);
  return hdf5::rows(first, count);
}

void ParticleWriter::append(const LocalSnapshot& share) {
  const Slab mine = take(taken_.particles, share.particles.size());
  auto array = arrays_.begin();
  const auto write_column = [&]<class Value>(const char* /*name*/, hid_t /*type*/,
                                             const Shape& /*row*/, Value ParticleState::*member) {
    const auto write = [&](const Slab& batch, std::size_t first, std::vector<Value>& values) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = share.particles[first + i].*member;
      archive_.write(*array, batch, values.data());
    };
    in_batches<Value>(archive_.ranks(), mine, write);
    ++array;
  };
  for_each_column(counts_, write_column);
  const auto write_ends = [&](const auto& ends, std::int64_t& taken) {
    archive_.write(*array++, mine, count_ends(share.particles, ends).data());
    archive_.write(*array++, take(taken, ends.size()), ends.data());
  };
  write_ends(share.half_bonds, taken_.half_bonds);
  if (counts_.angle_ends > 0) write_ends(share.angle_ends, taken_.angle_ends);
  if (!share.bodies.empty()) write_bodies(archive_, share.bodies);
}

void ParticleWriter::finish() {
  taken_.has_directors = counts_.has_directors;
  taken_.has_held_velocities = counts_.has_held_velocities;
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
  const auto read_column = [&]<class Value>(const char* name, hid_t type, const Shape& row,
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
  for_each_column({.has_directors = archive.has("particles/attitude"),
                   .has_held_velocities = archive.has("particles/held_velocity")},
                  read_column);

  share.half_bonds = read_ends<HalfBond>(archive, "particles/bond", count);
  if (archive.has("particles/angle_ends")) {
    share.angle_ends = read_ends<AngleEnd>(archive, "particles/angle", count);
  }
  if (archive.has("bodies/mass")) share.bodies = read_bodies(archive);
  return share;
}

}  // namespace seston
