#include "io/geometry/mapped_file.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "io/plain_file.hpp"
#include "seston/error.hpp"

namespace seston {

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code problem;
  size_ = file_size(path, problem);
  if (problem)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), problem.message()));
  if (size_ == 0) throw InputError(fmt::format("{} is empty", path.string()));
  try {
    const PlainFile file(path, PlainFile::Mode::read);
    data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  } catch (const RunError& error) {
    throw InputError(error.what());
  }
  if (data_ == MAP_FAILED) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
}

MappedFile::~MappedFile() { munmap(data_, size_); }

}  // namespace seston
