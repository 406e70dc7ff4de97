// Plain files on POSIX calls.
#include "io/plain_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>
#include <regex>
#include <utility>
#include <vector>

#include "seston/error.hpp"

namespace seston {
namespace {

constexpr std::size_t block_bytes = 1 << 20;

[[noreturn]] void fail(std::string_view action, const FilePath& path) {
  throw RunError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(errno)));
}

void sync_folder_of(const FilePath& path) {
  const PlainFile folder(path.folder(), PlainFile::Mode::read);
  fsync(folder.descriptor());  // Some file systems refuse this, and do not need it.
}

}  // namespace

PlainFile::PlainFile(FilePath path, Mode mode)
    : path_(std::move(path)),
      mode_(mode),
      descriptor_(open(path_.actual().c_str(),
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

std::filesystem::path PlainFile::link() const {
  return fmt::format("/proc/self/fd/{}", descriptor_);
}

bool PlainFile::is_at(const FilePath& path) const {
  std::error_code absent;
  return equivalent(link(), path.actual(), absent);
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

bool PlainFile::starts_with(const PlainFile& other) const {
  std::vector<std::byte> own(block_bytes);
  std::vector<std::byte> theirs(block_bytes);
  for (std::uint64_t at = 0; at < other.size(); at += block_bytes) {
    const std::span<std::byte> expected = other.read(at, theirs);
    if (!std::ranges::equal(read(at, std::span(own).first(expected.size())), expected))
      return false;
  }
  return true;
}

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

FilePath draft_of(const FilePath& path) {
  // MPI cannot make a file whose name is long or has a colon.
  std::string name = path.name().substr(0, 64);
  std::ranges::replace(name, ':', '-');
  std::random_device random;
  return path.stand_in(fmt::format("{}.seston-{:08x}{:08x}.tmp", name, random(), random()));
}

bool is_draft_name(const std::string& name) {
  return std::regex_match(name, std::regex(R"(.+\.seston-[0-9a-f]{16}\.tmp)"));
}

void rename_file(const FilePath& from, const FilePath& to) {
  if (std::rename(from.actual().c_str(), to.actual().c_str()) != 0) fail("replace", to);
  sync_folder_of(to);
}

std::string set_aside(const FilePath& path, std::string_view label) {
  const std::string name = path.name();
  for (int number = 1;; ++number) {
    const FilePath other =
        path.folder() / fmt::format("{}.{}-{}{}", name.substr(0, name.find('.')), label, number,
                                    path.actual().extension().string());
    if (is_present(other)) continue;
    rename_file(path, other);
    return other.name();
  }
}

void remove_file(const FilePath& path) {
  if (!is_present(path)) return;
  if (unlink(path.actual().c_str()) != 0) fail("remove", path);
  sync_folder_of(path);
}

void replace_file(const FilePath& path, const std::function<void(PlainFile&)>& fill) {
  const FilePath draft = draft_of(path);
  try {
    PlainFile file(draft, PlainFile::Mode::update);
    fill(file);
    file.sync();
    rename_file(draft, path);
  } catch (const RunError&) {
    unlink(draft.actual().c_str());
    throw;
  }
}

void replace_text(const FilePath& path, std::string_view text) {
  replace_file(path, [&](PlainFile& draft) { draft.write(0, std::as_bytes(std::span(text))); });
}

void replace_with_copy(const FilePath& path, const PlainFile& source) {
  replace_file(path, [&](PlainFile& draft) {
    std::vector<std::byte> block(block_bytes);
    for (std::uint64_t at = 0; at < source.size(); at += block_bytes) {
      draft.write(at, source.read(at, block));
    }
  });
}

std::string restore_file(const FilePath& path, const PlainFile& source) {
  std::string warning = fmt::format(
      "Warning: {} was changed, moved or removed by another program, and has been restored.",
      path.string());
  if (is_present(path) && !source.starts_with(PlainFile(path, PlainFile::Mode::read))) {
    warning += fmt::format(" The changed file is kept as {}.", set_aside(path, "changed"));
  }
  replace_with_copy(path, source);
  return warning;
}

bool needs_single_writer(const FilePath& folder) {
  const char* forced = std::getenv("SESTON_SERIAL_OUTPUT");
  if (forced != nullptr && std::string_view(forced) == "1") return true;
  struct statfs disk {};
  return statfs(folder.actual().c_str(), &disk) == 0 && disk.f_type == NFS_SUPER_MAGIC;
}

bool is_present(const FilePath& path) {
  std::error_code error;
  return std::filesystem::exists(path.actual(), error);
}

}  // namespace seston
