// A checksum of the values in a result file, whatever their layout on the disk.
#pragma once

#include <cstdint>

#include "io/file_path.hpp"

namespace seston {

/// Covers every array of an HDF5 file, and not its texts. Local; throws RunError.
std::uint64_t fingerprint_of_arrays(const FilePath& path);

}  // namespace seston
