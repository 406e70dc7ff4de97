// Joins the atoms of a rigid molecule across the periodic boundary, without bonds.
#pragma once

#include <span>
#include <vector>

#include "io/lammps/data_file.hpp"

namespace seston::lammps {

struct MoleculeBox {
  Double3 size;
  Vec3<bool> periodic;
  bool trusts_flags;  ///< Whether a molecule is probably whole as it is given.
};

/// Changes image flags so that the molecule is in one piece, whatever the order of its atoms. The
/// first atom keeps its flags. Returns whether any changed.
///
/// The atoms are joined along their minimum spanning tree, with nearest-image distances, if that
/// shortens the tree's longest edge. Trusted flags change only if it becomes three times shorter.
bool make_whole(std::span<Atom> molecule, const MoleculeBox& box);

/// Sorts the atoms by molecule and id, and returns the atoms of each molecule but number 0.
std::vector<std::span<Atom>> group_by_molecule(std::vector<Atom>& atoms);

/// The box edges to add to `separation` to make it shortest.
Int3 nearest_image_shift(const Double3& separation, const Double3& size, Vec3<bool> periodic);

}  // namespace seston::lammps
