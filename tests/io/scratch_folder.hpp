// A temporary folder that all ranks of a test share.
#pragma once

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "decomposition/communicator.hpp"

namespace seston {

class ScratchFolder {
 public:
  ScratchFolder() {
    const auto name = Communicator::world().on_first_rank([] {
      std::array<char, 1024> pattern{};
      (std::filesystem::temp_directory_path() / "seston-XXXXXX")
          .string()
          .copy(pattern.data(), 1023);
      if (mkdtemp(pattern.data()) == nullptr) std::abort();
      return pattern;
    });
    path_ = name.data();
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    MPI_Barrier(MPI_COMM_WORLD);
    if (Communicator::world().rank() == 0) std::filesystem::remove_all(path_);
  }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Collective.
inline std::string contents_of(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string bytes{std::istreambuf_iterator<char>(stream), {}};
  MPI_Barrier(MPI_COMM_WORLD);
  return bytes;
}

/// Collective.
inline void put_contents(const std::filesystem::path& path, const std::string& bytes) {
  MPI_Barrier(MPI_COMM_WORLD);
  Communicator::world().on_first_rank([&] {
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << bytes;
  });
}

}  // namespace seston
