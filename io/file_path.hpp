// The path of a file, which can follow its folder when that is renamed.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace seston {

class FilePath {
 public:
  /// An ordinary path.
  FilePath(const std::filesystem::path& path) : shown_(path), actual_(path) {}

  /// Opens a folder. The result and all paths made from it stay in that very folder, whatever
  /// becomes of its name. They are valid in this process only. Throws RunError.
  static FilePath open_folder(const FilePath& folder);

  FilePath operator/(std::string_view name) const;
  FilePath folder() const;
  std::string name() const { return actual_.filename().string(); }

  /// Another file in the same folder, which messages call by this file's name.
  FilePath stand_in(std::string_view name) const;

  /// For messages: the path as the user gave it.
  std::string string() const { return shown_.string(); }

  /// For system calls.
  const std::filesystem::path& actual() const { return actual_; }

  /// Whether the path that the user gave no longer leads to this folder.
  bool has_moved() const;

 private:
  std::filesystem::path shown_;
  std::filesystem::path actual_;
  std::shared_ptr<const void> open_folder_;
};

/// Makes an NFS client check its cached names in `folder` and in all folders above it. It would
/// otherwise trust them for up to a minute after another node has renamed or made a file.
void refresh_names(const std::filesystem::path& folder);

}  // namespace seston
