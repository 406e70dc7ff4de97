// Reads a data file for a case, and gives its atoms the image flags that make each molecule whole.
#pragma once

#include "decomposition/communicator.hpp"
#include "io/lammps/data_file.hpp"
#include "src/config/model.hpp"

namespace seston {

struct FileMolecules {
  lammps::Summary summary;
  lammps::Share share;  ///< The types of its bonded groups are indices into the case's tables.
};

/// The lowest id of each molecule keeps its flags. Collective; throws InputError.
FileMolecules read_molecules(const ParticleSource& source, const Case& settings, const Model& model,
                             const Communicator& ranks);

/// For each of a file's type numbers, the index of the table with that name.
template <class Named>
std::map<std::int64_t, std::size_t> tables_by_number(const std::vector<int>& numbers,
                                                     const std::vector<Named>& tables) {
  std::map<std::int64_t, std::size_t> indices;
  for (const int number : numbers) indices[number] = index_of(tables, std::to_string(number));
  return indices;
}

}  // namespace seston
