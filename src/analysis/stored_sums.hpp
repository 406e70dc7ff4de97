// Sums that every rank holds a copy of, in a checkpoint. Collective.
#pragma once

#include "decomposition/communicator.hpp"
#include "io/checkpoint/archive.hpp"

namespace seston {

inline void write_sums(ArchiveWriter& archive, const std::string& name,
                       const std::vector<double>& sums) {
  const std::size_t count = archive.ranks().rank() == 0 ? sums.size() : 0;
  archive.add_rows(name, hdf5::type_of<double>(), {}, count, sums.data());
}

/// The caller gives `sums` its size.
inline void read_sums(const ArchiveReader& archive, const std::string& name,
                      std::vector<double>& sums) {
  const std::size_t count = archive.ranks().rank() == 0 ? sums.size() : 0;
  archive.read_rows(name, hdf5::type_of<double>(), {}, count, sums.data());
  archive.ranks().broadcast(std::span(sums));
}

}  // namespace seston
