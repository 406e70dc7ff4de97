// Tiles a periodic system, and joins its bonds across the seams.
#pragma once

#include "io/lammps/data_file.hpp"

namespace seston::lammps {

/// Share `index` of `count` of the tiling with `copies` of `system` along the axes, which is a
/// whole periodic system with edges `size`, whose atoms and bond ends are sorted by id.
Share replicate(Share system, const Double3& size, const Int3& copies, int index, int count);

}  // namespace seston::lammps
