// An HDF5 file of named numbers, texts and distributed arrays, each under a checksum.
//
// The text /contents lists every entry with its checksum, and the root attribute `checksum` covers
// that list. So whatever is added to an archive is protected, with no change here.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "io/hdf5/file.hpp"
#include "seston/error.hpp"

namespace seston {

inline constexpr std::int64_t checkpoint_format_version = 1;

/// A checkpoint is not what was written. Thrown on every rank.
class DamagedCheckpoint : public InputError {
 public:
  using InputError::InputError;
};

/// An array that is being written or read, with the checksum of this rank's parts so far.
/// The ranks' slabs must together cover it once. An item of a slab is whole 32-bit words.
struct ArchiveArray {
  std::string name;
  hdf5::Dataset dataset;
  std::uint64_t sum = 0;
};

/// All calls are collective, and throw RunError.
class ArchiveWriter {
 public:
  ArchiveWriter(const FilePath& path, const Communicator& ranks);

  const Communicator& ranks() const { return file_.ranks(); }

  void add_integer(const std::string& name, std::int64_t value);
  void add_real(const std::string& name, double value);
  void add_text(const std::string& name, std::string_view text);

  /// An array of `row` values for each item, of which each rank has the next `count`.
  void add_rows(const std::string& name, hid_t type, const hdf5::Shape& row, std::size_t count,
                const void* data);

  /// An array that is written a slab at a time.
  ArchiveArray begin_array(const std::string& name, hid_t type, const hdf5::Shape& shape);
  void write(ArchiveArray& array, const hdf5::Slab& slab, const void* data);
  void end_array(const ArchiveArray& array);

  /// Returns once the complete file is on the disk. No ArchiveArray may be left.
  void finish();

 private:
  hdf5::File file_;
  std::string contents_;
};

/// All calls are collective, and throw DamagedCheckpoint.
class ArchiveReader {
 public:
  /// Throws a plain InputError for a file that is missing, forbidden or of a later format.
  ArchiveReader(const FilePath& path, const Communicator& ranks);

  const Communicator& ranks() const { return file_.ranks(); }
  const FilePath& path() const { return path_; }

  /// The checksum over everything, which tells one archive from another.
  std::uint64_t fingerprint() const { return fingerprint_; }

  bool has(const std::string& name) const { return contents_.contains(name); }
  std::int64_t integer(const std::string& name) const;
  double real(const std::string& name) const;
  std::string text(const std::string& name) const;
  hdf5::Shape shape(const std::string& name) const;

  /// Reads an array of `row` values for each item, of which each rank takes the next `count`.
  void read_rows(const std::string& name, hid_t type, const hdf5::Shape& row, std::size_t count,
                 void* data) const;

  /// Reads an array a slab at a time. The data is unverified until end_array returns.
  ArchiveArray begin_array(const std::string& name, hid_t type, const hdf5::Shape& shape) const;
  void read(ArchiveArray& array, const hdf5::Slab& slab, void* data) const;
  void end_array(const ArchiveArray& array) const;

  /// Reads every entry, in bounded memory.
  void verify() const;

 private:
  struct Entry {
    std::string kind;
    std::uint64_t checksum = 0;
  };
  struct Unchecked {};

  ArchiveReader(const FilePath& path, const Communicator& ranks, Unchecked);
  static Communicator probe(const FilePath& path, const Communicator& ranks);
  void expect(const std::string& name, std::uint64_t checksum) const;
  void verify_entry(const std::string& name, const Entry& entry) const;

  FilePath path_;
  hdf5::File file_;
  std::uint64_t fingerprint_ = 0;
  std::map<std::string, Entry> contents_;
};

}  // namespace seston
