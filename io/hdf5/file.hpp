// An HDF5 file that all ranks open together.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "decomposition/communicator.hpp"
#include "io/hdf5/dataset.hpp"
#include "io/plain_file.hpp"

namespace seston::hdf5 {

/// Every call is collective, and takes the same arguments on all ranks. Failures are RunErrors.
/// Names are paths from the root; groups on the way are made as needed.
///
/// Disk space is claimed before HDF5 is asked to use it: after a failed write, parallel HDF5 can
/// neither keep its ranks in step nor close the file.
class File {
 public:
  enum class Mode { read, update, create };

  File(const FilePath& path, Mode mode, const Communicator& ranks);

  const Communicator& ranks() const { return ranks_; }
  hid_t id() const { return handle_; }
  const PlainFile& plain() const { return *plain_; }

  /// The path to give MPI for this file.
  std::filesystem::path mpi_path() const;

  bool has(const std::string& name) const;

  /// The names of all datasets, in alphabetical order.
  std::vector<std::string> dataset_names() const;

  /// A contiguous array, to be filled by the caller.
  Dataset create_array(const std::string& name, hid_t type, const Shape& shape);

  /// An array of no frames yet, whose first axis grows. A chunk is whole frames, or whole rows
  /// of one frame. It has room for no more frames than twice those that are planned.
  void create_series(const std::string& name, hid_t type, const Shape& frame,
                     hsize_t planned_frames);

  /// Stores a series anew if its chunks are too small for the frames that are now planned. The old
  /// data stays in the file while the dataset that is returned is open.
  Dataset enlarge_chunks(const std::string& name, hsize_t planned_frames);

  Dataset open(const std::string& name) const;
  void link(const std::string& target, const std::string& name);
  void unlink(const std::string& name);

  void write_text(const std::string& name, std::string_view text);
  void write_texts(const std::string& name, const std::vector<std::string>& texts);
  std::string read_text(const std::string& name) const;

  /// Sets an attribute of `object`, which becomes a group if it does not exist.
  template <class T>
  void set_number(const std::string& object, const std::string& name, T value) {
    set_attribute(object, name, type_of<T>(), {}, &value);
  }
  template <class T>
  void set_numbers(const std::string& object, const std::string& name, std::vector<T> values) {
    set_attribute(object, name, type_of<T>(), {values.size()}, values.data());
  }
  void set_string(const std::string& object, const std::string& name, std::string_view value);
  void set_attribute(const std::string& object, const std::string& name, hid_t type,
                     const Shape& shape, const void* data);

  /// Reads a scalar attribute of the root.
  template <class T>
  T number(const std::string& name) const {
    T value{};
    read_scalar(name, type_of<T>(), &value);
    return value;
  }

  /// Claims disk space for `bytes` more of data, and for their metadata.
  void reserve(std::uint64_t bytes);

  /// Starts moving what this rank has written to the disk, without waiting. Not collective.
  void start_sync();

  /// Leaves a complete file on the disk.
  void sync();

  /// Writes the file to the disk, and closes it. No dataset may be open.
  void close();

 private:
  Handle open_with_hdf5(Mode mode) const;
  void read_scalar(const std::string& name, hid_t type, void* value) const;
  void sync_after(herr_t flushed);
  Dataset create(const std::string& name, hid_t type, hid_t space, hid_t creation);

  FilePath path_;
  Communicator ranks_;
  std::unique_ptr<PlainFile> plain_;  ///< The same file.
  Handle handle_;
  Handle make_groups_;
};

/// Records the version of Seston and the case that made a file.
void record_origin(File& file, std::string_view case_text);

}  // namespace seston::hdf5
