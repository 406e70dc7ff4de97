// The arrays under /fluid and /particles.
#include "io/checkpoint/state_arrays.hpp"

#include <numeric>
#include <stdexcept>

#include "io/checkpoint/plane_group.hpp"
#include "io/ranks.hpp"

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
void for_each_column(const Use& use) {
  using hdf5::type_of;
  use("particles/id", type_of<std::int64_t>(), Shape{}, &ParticleState::id);
  use("particles/type", type_of<std::int32_t>(), Shape{}, &ParticleState::type);
  use("particles/position", type_of<std::int64_t>(), Shape{3}, &ParticleState::position);
  use("particles/image", type_of<std::int32_t>(), Shape{3}, &ParticleState::image);
  use("particles/velocity", type_of<double>(), Shape{3}, &ParticleState::velocity);
}

/// Takes one column of this rank's rows through `move`, in batches.
template <class Value, class Move>
void in_batches(MPI_Comm ranks, const Slab& mine, const Move& move) {
  std::vector<Value> values;
  hdf5::for_each_piece(ranks, mine, batch_rows, [&](const Slab& batch) {
    values.resize(batch.size[0]);
    move(batch, batch.first[0] - mine.first[0], values);
  });
}

std::vector<std::int32_t> count_bond_ends(const ParticleShare& share) {
  std::vector<std::int32_t> counts(share.particles.size());
  auto end = share.bond_ends.begin();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (; end != share.bond_ends.end() && end->particle == share.particles[i].id; ++end) {
      ++counts[i];
    }
  }
  if (end != share.bond_ends.end()) throw std::logic_error("bond ends are not in particle order");
  return counts;
}

static_assert(sizeof(BondEnd) == 3 * sizeof(std::int64_t));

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

ParticleWriter::ParticleWriter(ArchiveWriter& archive, hsize_t particles, hsize_t bond_ends)
    : archive_(archive), particles_{particles}, bond_ends_{bond_ends} {
  for_each_column([&](const char* name, hid_t type, const Shape& row, auto /*member*/) {
    arrays_.push_back(archive.begin_array(name, type, hdf5::stacked(particles, row)));
  });
  arrays_.push_back(
      archive.begin_array("particles/bond_count", hdf5::type_of<std::int32_t>(), {particles}));
  arrays_.push_back(
      archive.begin_array("particles/bond_ends", hdf5::type_of<std::int64_t>(), {bond_ends, 3}));
}

Slab ParticleWriter::take(Rows& rows, std::size_t count) const {
  const hsize_t first = rows.taken + sum_before(archive_.ranks(), count);
  rows.taken += reduce_over(archive_.ranks(), MPI_SUM, count);
  return hdf5::rows(first, count);
}

void ParticleWriter::append(const ParticleShare& share) {
  const Slab mine = take(particles_, share.particles.size());
  auto array = arrays_.begin();
  for_each_column([&]<class Value>(const char* /*name*/, hid_t /*type*/, const Shape& /*row*/,
                                   Value ParticleState::*member) {
    const auto write = [&](const Slab& batch, std::size_t first, std::vector<Value>& values) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = share.particles[first + i].*member;
      archive_.write(*array, batch, values.data());
    };
    in_batches<Value>(archive_.ranks(), mine, write);
    ++array;
  });
  archive_.write(*array++, mine, count_bond_ends(share).data());
  archive_.write(*array, take(bond_ends_, share.bond_ends.size()), share.bond_ends.data());
}

void ParticleWriter::finish() {
  if (particles_.taken != particles_.total || bond_ends_.taken != bond_ends_.total)
    throw std::logic_error("the particles do not fill their arrays");
  for (const ArchiveArray& array : arrays_) archive_.end_array(array);
  arrays_.clear();
}

ParticleShare read_particles(const ArchiveReader& archive) {
  const hsize_t total = hdf5::volume(archive.shape("particles/id"));
  const int rank = rank_in(archive.ranks());
  const auto first_of = [&](int r) { return total * r / size_of(archive.ranks()); };
  const std::size_t count = first_of(rank + 1) - first_of(rank);

  ParticleShare share;
  share.particles.resize(count);
  for_each_column([&]<class Value>(const char* name, hid_t type, const Shape& row,
                                   Value ParticleState::*member) {
    ArchiveArray array = archive.begin_array(name, type, hdf5::stacked(total, row));
    const auto read = [&](const Slab& batch, std::size_t first, std::vector<Value>& values) {
      archive.read(array, batch, values.data());
      for (std::size_t i = 0; i < values.size(); ++i)
        share.particles[first + i].*member = values[i];
    };
    in_batches<Value>(archive.ranks(), hdf5::rows(first_of(rank), count), read);
    archive.end_array(array);
  });

  std::vector<std::int32_t> counts(count);
  archive.read_rows("particles/bond_count", hdf5::type_of<std::int32_t>(), {}, count,
                    counts.data());
  share.bond_ends.resize(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  archive.read_rows("particles/bond_ends", hdf5::type_of<std::int64_t>(), {3},
                    share.bond_ends.size(), share.bond_ends.data());
  return share;
}

}  // namespace seston
