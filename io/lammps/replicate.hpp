// Tiles a periodic system, and joins its bonded groups across the seams.
#pragma once

#include "io/lammps/whole_molecule.hpp"

namespace seston::lammps {

/// Share `index` of `count` of the tiling that `source` asks for. `system` is the whole
/// system in `box`, whose atoms and groups are sorted by id.
Share replicate(Share system, const MoleculeBox& box, const LammpsSource& source, int index,
                int count);

}  // namespace seston::lammps
