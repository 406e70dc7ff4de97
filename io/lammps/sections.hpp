// Reads a data file from start to end, and hands over its rows one by one.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/lammps/data_file.hpp"
#include "io/lammps/header.hpp"

namespace seston::lammps {

/// Each also gets the row's line number.
struct RowHandlers {
  std::function<void(const Atom&, std::int64_t)> atom;
  std::function<void(ParticleId, const Double3&, std::int64_t)> velocity;
  std::function<void(const BondedKind&, const BondedGroup&, std::int64_t)> group;
};

/// All but the rows of atoms, velocities and bonded groups.
struct Contents {
  Header header;
  std::map<int, double> masses{};
  std::vector<std::string> notes{};
};

/// Checks each row, and the number of rows, but not rows against each other. Throws InputError.
Contents read_sections(const LammpsSource& source, const RowHandlers& handlers);

}  // namespace seston::lammps
