// An open folder is reached through its descriptor's link in /proc.
#include "io/file_path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "io/plain_file.hpp"

namespace seston {
namespace {

std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

FilePath FilePath::open_folder(const FilePath& folder) {
  refresh_names(folder.actual_);
  const auto opened = std::make_shared<const PlainFile>(folder, PlainFile::Mode::read);
  FilePath result = folder;
  result.actual_ = opened->link();
  result.open_folder_ = opened;
  return result;
}

FilePath FilePath::operator/(std::string_view name) const {
  FilePath result = *this;
  result.shown_ /= name;
  result.actual_ /= name;
  return result;
}

FilePath FilePath::folder() const {
  FilePath result = *this;
  result.shown_ = folder_of(shown_);
  result.actual_ = folder_of(actual_);
  return result;
}

FilePath FilePath::stand_in(std::string_view name) const {
  FilePath result = *this;
  result.actual_.replace_filename(name);
  return result;
}

bool FilePath::has_moved() const {
  refresh_names(shown_);
  std::error_code absent;
  return !equivalent(shown_, actual_, absent);
}

void refresh_names(const std::filesystem::path& folder) {
  // Opening a folder fetches its attributes from the server ("close-to-open" in nfs(5)).
  std::error_code no_working_folder;
  std::filesystem::path reached;
  for (const std::filesystem::path& part : absolute(folder, no_working_folder)) {
    const int descriptor = open((reached /= part).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) close(descriptor);
  }
}

}  // namespace seston
