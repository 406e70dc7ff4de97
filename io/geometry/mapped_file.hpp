// An input file as bytes in memory, of which only the pages that are used get read.
#pragma once

#include <filesystem>
#include <string_view>

namespace seston {

class MappedFile {
 public:
  /// Throws InputError.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace seston
