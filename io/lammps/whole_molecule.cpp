#include "io/lammps/whole_molecule.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace seston::lammps {
namespace {

double fraction_of(double place) { return place - std::floor(place); }

/// The middle of the widest stretch of the box that holds no atom.
double widest_gap(std::span<const AtomPlace> atoms) {
  std::vector<double> places;
  for (const AtomPlace& atom : atoms) places.push_back(fraction_of(atom.place));
  std::ranges::sort(places);
  places.push_back(places.front() + 1);
  std::size_t widest = 0;
  for (std::size_t k = 1; k + 1 < places.size(); ++k)
    if (places[k + 1] - places[k] > places[widest + 1] - places[widest]) widest = k;
  return (places[widest] + places[widest + 1]) / 2;
}

}  // namespace

void make_whole(std::span<AtomPlace> atoms) {
  const auto is_far = [](const AtomPlace& a, const AtomPlace& b) {
    return std::abs(std::remainder(b.place - a.place, 1.0)) > 0.4;
  };
  if (std::ranges::adjacent_find(atoms, is_far) == atoms.end()) {
    for (std::size_t k = 1; k < atoms.size(); ++k)
      atoms[k].image =
          atoms[k - 1].image - static_cast<int>(std::round(atoms[k].place - atoms[k - 1].place));
    return;
  }
  const AtomPlace first = atoms.front();
  const auto differs = [&](const AtomPlace& atom) {
    return atom.image != first.image || std::abs(atom.place - first.place) >= 1;
  };
  if (std::ranges::any_of(atoms, differs)) return;
  const double edge = widest_gap(atoms);
  for (AtomPlace& atom : atoms)
    atom.image -= static_cast<int>(std::floor(atom.place - edge) - std::floor(first.place - edge));
}

}  // namespace seston::lammps
