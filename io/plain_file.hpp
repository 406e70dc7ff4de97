// Files as bytes, with the guarantees that surviving a crash needs. All failures are RunErrors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace seston {

class PlainFile {
 public:
  enum class Mode { read, update /* creates the file if it is missing */ };

  PlainFile(std::filesystem::path path, Mode mode);
  PlainFile(const PlainFile&) = delete;
  PlainFile& operator=(const PlainFile&) = delete;
  ~PlainFile();

  int descriptor() const { return descriptor_; }
  std::uint64_t size() const;

  /// Fills `bytes` unless the file ends first, and returns the part that it filled.
  std::span<std::byte> read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void resize(std::uint64_t size);

  /// Claims disk space, so that writes to this range cannot find the disk full.
  void reserve(std::uint64_t offset, std::uint64_t count);

  /// Starts moving written data to the disk, without waiting for it.
  void start_sync();
  void sync();

 private:
  void require(bool succeeded) const;

  std::filesystem::path path_;
  Mode mode_;
  int descriptor_;
};

/// The name under which `path` is written until it is complete.
std::filesystem::path draft_of(const std::filesystem::path& path);

/// Renames atomically, and waits until the new name is on the disk.
void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Removes `path` if it exists, and waits until the disk knows.
void remove_file(const std::filesystem::path& path);

/// Gives `path` these contents, or else leaves it as it was.
void replace_text(const std::filesystem::path& path, std::string_view text);

/// Whether `path` exists. One that cannot be looked up does not.
bool is_present(const std::filesystem::path& path);

}  // namespace seston
