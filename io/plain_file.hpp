// Files as bytes, with the guarantees that surviving a crash needs. All failures are RunErrors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/file_path.hpp"

namespace seston {

class PlainFile {
 public:
  enum class Mode { read, update /* creates the file if it is missing */ };

  PlainFile(FilePath path, Mode mode);
  PlainFile(const PlainFile&) = delete;
  PlainFile& operator=(const PlainFile&) = delete;
  ~PlainFile();

  int descriptor() const { return descriptor_; }
  std::uint64_t size() const;

  /// A short path that leads this process to the open file, whatever becomes of its name.
  std::filesystem::path link() const;

  /// Whether `path` names this very file.
  bool is_at(const FilePath& path) const;

  /// Fills `bytes` unless the file ends first, and returns the part that it filled.
  std::span<std::byte> read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void resize(std::uint64_t size);

  /// Whether the file's first bytes are all those of `other`.
  bool starts_with(const PlainFile& other) const;

  /// Claims disk space, so that writes to this range cannot find the disk full.
  void reserve(std::uint64_t offset, std::uint64_t count);

  /// Starts moving written data to the disk, without waiting for it.
  void start_sync();
  void sync();

 private:
  void require(bool succeeded) const;

  FilePath path_;
  Mode mode_;
  int descriptor_;
};

/// A new name under which `path` is written until it is complete. No such name is used twice: on
/// NFS, other nodes would still take it for the earlier file.
FilePath draft_of(const FilePath& path);

/// Whether draft_of gives names of this form.
bool is_draft_name(const std::string& name);

/// Renames atomically, and waits until the new name is on the disk.
void rename_file(const FilePath& from, const FilePath& to);

/// Renames a file to STEM.LABEL-N.EXTENSION with the first free N, and returns that name.
std::string set_aside(const FilePath& path, std::string_view label);

/// Removes `path` if it exists, and waits until the disk knows.
void remove_file(const FilePath& path);

/// Gives `path` the contents that `fill` writes into a draft, or else leaves it as it was.
void replace_file(const FilePath& path, const std::function<void(PlainFile&)>& fill);
void replace_text(const FilePath& path, std::string_view text);
void replace_with_copy(const FilePath& path, const PlainFile& source);

/// Puts a copy of `source` at `path`. A file that is there and holds anything else than a first
/// part of `source` is set aside with the label "changed". Returns a warning that says so.
std::string restore_file(const FilePath& path, const PlainFile& source);

/// Whether a file in `folder` is best written by one process, without locks. That is so on NFS, and
/// wherever the environment has SESTON_SERIAL_OUTPUT=1.
bool needs_single_writer(const FilePath& folder);

/// Whether `path` exists. One that cannot be looked up does not.
bool is_present(const FilePath& path);

}  // namespace seston
