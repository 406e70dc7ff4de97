// An array in an HDF5 file, which all ranks read and write together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "decomposition/communicator.hpp"
#include "io/hdf5/handle.hpp"
#include "io/hdf5/slab.hpp"

namespace seston::hdf5 {

/// Data in memory has the file's own type, so nothing is converted or copied.
class Dataset {
 public:
  /// Messages call the dataset `label`.
  Dataset(Handle handle, const Communicator& ranks, std::string label);

  hid_t id() const { return handle_; }
  hid_t type() const { return type_; }
  const Shape& shape() const { return shape_; }

  /// Bytes in one item of a slab with `axes` axes.
  std::size_t item_bytes(std::size_t axes) const;

  /// Collective. A slab may be of any size, or empty.
  void write(const Slab& slab, const void* data);
  void read(const Slab& slab, void* data) const;

  /// Collective. Every rank passes all of the array, and the first one writes it.
  void write_whole(const void* data);

  /// Collective. Changes the length of the first axis.
  void resize(hsize_t length);

  /// The shape of the chunks; empty for a contiguous dataset.
  Shape chunk_shape() const;

  /// Where in the file the chunk that starts at `corner` lies.
  std::uint64_t chunk_address(const Shape& corner) const;

 private:
  using Transfer = std::function<herr_t(hid_t memory, hid_t file, hid_t mode, std::size_t offset)>;
  void transfer(const Slab& slab, const Transfer& call) const;

  Handle handle_;
  Handle type_;
  Shape shape_;
  Communicator ranks_;
  std::string label_;
};

}  // namespace seston::hdf5
