// Plain files on POSIX calls.
#include "io/plain_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "seston/error.hpp"

namespace seston {
namespace {

[[noreturn]] void fail(std::string_view action, const std::filesystem::path& path) {
  throw RunError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(errno)));
}

void sync_folder_of(const std::filesystem::path& path) {
  const PlainFile folder(path.parent_path() / ".", PlainFile::Mode::read);
  fsync(folder.descriptor());  // Some file systems refuse this, and do not need it.
}

}  // namespace

PlainFile::PlainFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      mode_(mode),
      descriptor_(open(path_.c_str(),
                       O_CLOEXEC | (mode == Mode::read ? O_RDONLY : O_RDWR | O_CREAT), 0666)) {
  require(descriptor_ >= 0);
}

PlainFile::~PlainFile() { close(descriptor_); }

void PlainFile::require(bool succeeded) const {
  if (!succeeded) fail(mode_ == Mode::read ? "read" : "write", path_);
}

std::uint64_t PlainFile::size() const {
  struct stat status {};
  require(fstat(descriptor_, &status) == 0);
  return status.st_size;
}

std::span<std::byte> PlainFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    require(count >= 0);
    if (count == 0) break;
    done += count;
  }
  return bytes.first(done);
}

void PlainFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    require(count >= 0);
    done += count;
  }
}

void PlainFile::resize(std::uint64_t size) { require(ftruncate(descriptor_, size) == 0); }

void PlainFile::reserve(std::uint64_t offset, std::uint64_t count) {
  // Where fallocate is unsupported, posix_fallocate would write every block once more.
  while (fallocate(descriptor_, 0, offset, count) != 0) {
    if (errno == EINTR) continue;
    require(errno == EOPNOTSUPP);
    struct statvfs disk {};
    require(fstatvfs(descriptor_, &disk) == 0);
    errno = ENOSPC;
    require(disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= count);
    return;
  }
}

void PlainFile::start_sync() { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

void PlainFile::sync() { require(fsync(descriptor_) == 0); }

std::filesystem::path draft_of(const std::filesystem::path& path) { return path.string() + ".tmp"; }

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail("replace", to);
  sync_folder_of(to);
}

void remove_file(const std::filesystem::path& path) {
  if (!is_present(path)) return;
  if (unlink(path.c_str()) != 0) fail("remove", path);
  sync_folder_of(path);
}

void replace_text(const std::filesystem::path& path, std::string_view text) {
  PlainFile draft(draft_of(path), PlainFile::Mode::update);
  draft.write(0, std::as_bytes(std::span(text)));
  draft.resize(text.size());
  draft.sync();
  rename_file(draft_of(path), path);
}

bool is_present(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

}  // namespace seston
