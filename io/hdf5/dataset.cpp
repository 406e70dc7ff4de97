// Collective transfers in calls of bounded size.
#include "io/hdf5/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "decomposition/communicator.hpp"
#include "seston/error.hpp"

namespace seston::hdf5 {
namespace {

/// Older HDF5 and MPI libraries fail on calls of 2 GiB.
constexpr hsize_t call_bytes = hsize_t{1} << 28;

void select(hid_t space, const Shape& shape, const Slab& slab) {
  Shape first = slab.first;
  Shape size = shape;
  first.resize(shape.size(), 0);
  std::ranges::copy(slab.size, size.begin());
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, size.data(), nullptr));
}

}  // namespace

Dataset::Dataset(Handle handle, const Communicator& ranks, std::string label)
    : handle_(std::move(handle)),
      type_(H5Dget_type(handle_)),
      ranks_(ranks),
      label_(std::move(label)) {
  const Handle space(H5Dget_space(handle_));
  shape_.resize(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, shape_.data(), nullptr));
}

std::size_t Dataset::item_bytes(std::size_t axes) const {
  return H5Tget_size(type_) * volume(shape_, axes);
}

void Dataset::transfer(const Slab& slab, const Transfer& call) const {
  const Handle mode(H5Pcreate(H5P_DATASET_XFER));
  if (ranks_.size() > 1) check(H5Pset_dxpl_mpio(mode, H5FD_MPIO_COLLECTIVE));
  const std::size_t axes = slab.size.size();
  std::size_t offset = 0;
  const auto transfer_piece = [&](const Slab& piece) {
    // A memory space of the selection's own shape spares HDF5 a walk over single elements.
    Shape size = shape_;
    std::ranges::copy(piece.size, size.begin());
    const Handle memory(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
    const Handle file(H5Dget_space(handle_));
    if (volume(size) == 0) {
      check(H5Sselect_none(memory));
      check(H5Sselect_none(file));
    } else if (!shape_.empty()) {
      select(file, shape_, piece);
    }
    check(call(memory, file, mode, offset));
    offset += volume(piece.size) * item_bytes(axes);
  };
  try {
    for_each_piece(ranks_, slab, call_bytes / std::max<std::size_t>(item_bytes(axes), 1),
                   [&](const Slab& piece) { ranks_.collectively([&] { transfer_piece(piece); }); });
  } catch (const RunError& error) {
    throw RunError(fmt::format("{}: {}", label_, error.what()));
  }
}

void Dataset::write(const Slab& slab, const void* data) {
  transfer(slab, [&](hid_t memory, hid_t file, hid_t mode, std::size_t offset) {
    // HDF5 refuses a null pointer even where nothing is selected.
    const void* start = data != nullptr ? static_cast<const std::byte*>(data) + offset : nullptr;
    return H5Dwrite(handle_, type_, memory, file, mode, start != nullptr ? start : &offset);
  });
}

void Dataset::read(const Slab& slab, void* data) const {
  transfer(slab, [&](hid_t memory, hid_t file, hid_t mode, std::size_t offset) {
    void* start = data != nullptr ? static_cast<std::byte*>(data) + offset : nullptr;
    return H5Dread(handle_, type_, memory, file, mode, start != nullptr ? start : &offset);
  });
}

void Dataset::write_whole(const void* data) {
  ranks_.on_first_rank([&] {
    if (volume(shape_) > 0) check(H5Dwrite(handle_, type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  });
}

void Dataset::resize(hsize_t length) {
  shape_[0] = length;
  check(H5Dset_extent(handle_, shape_.data()));
}

Shape Dataset::chunk_shape() const {
  const Handle creation(H5Dget_create_plist(handle_));
  if (H5Pget_layout(creation) != H5D_CHUNKED) return {};
  Shape chunk(shape_.size());
  check(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  return chunk;
}

std::uint64_t Dataset::chunk_address(const Shape& corner) const {
  unsigned filters = 0;
  haddr_t address = HADDR_UNDEF;
  hsize_t bytes = 0;
  check(H5Dget_chunk_info_by_coord(handle_, corner.data(), &filters, &address, &bytes));
  if (address == HADDR_UNDEF || bytes != volume(chunk_shape()) * H5Tget_size(type_)) {
    throw RunError(fmt::format("{} is no longer stored as Seston wrote it", label_));
  }
  return address;
}

}  // namespace seston::hdf5
