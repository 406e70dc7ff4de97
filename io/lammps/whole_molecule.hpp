// Joins the atoms of a rigid molecule across the periodic boundary, without bonds.
#pragma once

#include <span>

namespace seston::lammps {

/// Along one axis: an atom's place, in box edges, and its image flag.
struct AtomPlace {
  double place;
  int image;
};

/// Sets the flags of atoms in id order. The first keeps its own.
///
/// If each atom is within 0.4 edges of the one before it, it goes there. If not, flags
/// that differ are trusted, and flags that do not put the molecule's edge in its widest gap.
void make_whole(std::span<AtomPlace> atoms);

}  // namespace seston::lammps
