// Tiles a periodic system, and joins its bonds and angles across the seams.
#pragma once

#include "io/lammps/data_file.hpp"

namespace seston::lammps {

/// Share `index` of `count` of the tiling that `source` asks for. `system` is a whole periodic
/// system with edges `size`, whose atoms and ends are sorted by id.
Share replicate(Share system, const Double3& size, const LammpsSource& source, int index,
                int count);

}  // namespace seston::lammps
