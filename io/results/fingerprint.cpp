#include "io/results/fingerprint.hpp"

#include "io/checksum.hpp"
#include "io/hdf5/file.hpp"

namespace seston {

std::uint64_t fingerprint_of_arrays(const FilePath& path) {
  constexpr hsize_t piece_values = 1 << 22;
  constexpr std::uint64_t order_factor = 0x9E3779B97F4A7C15;  // Any large odd number will do.
  const hdf5::File file(path, hdf5::File::Mode::read, MPI_COMM_SELF);
  std::uint64_t sum = 0;
  std::string bytes;
  for (const std::string& name : file.dataset_names()) {
    const hdf5::Dataset dataset = file.open(name);
    const hdf5::Shape& shape = dataset.shape();
    if (shape.empty()) continue;
    for (const hdf5::Slab& piece : hdf5::split({hdf5::Shape(shape.size()), shape}, piece_values)) {
      bytes.resize(hdf5::volume(piece.size) * dataset.item_bytes(shape.size()));
      dataset.read(piece, bytes.data());
      sum = sum * order_factor + checksum(bytes);
    }
  }
  return sum;
}

}  // namespace seston
