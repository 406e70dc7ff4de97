// Makes each copy by unwrapping the tile, shifting it by whole edges and wrapping it again.
#include "io/lammps/replicate.hpp"

#include <algorithm>
#include <cmath>

namespace seston::lammps {
namespace {

using Long3 = Vec3<std::int64_t>;

Long3 modulo(Long3 cell, const Int3& copies) {
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = (cell[axis] % copies[axis] + copies[axis]) % copies[axis];
  }
  return cell;
}

/// One period of the system, whose image flags make every molecule whole.
class Tile {
 public:
  Tile(Share system, const Double3& size) : system_(std::move(system)), size_(size) {
    partners_.reserve(system_.bond_ends.size());
    first_ends_.reserve(atoms().size() + 1);
    for (const Atom& atom : atoms()) {
      first_ends_.push_back(partners_.size());
      while (partners_.size() < ends().size() && ends()[partners_.size()].particle == atom.id) {
        const auto partner =
            std::ranges::lower_bound(atoms(), ends()[partners_.size()].partner, {}, &Atom::id);
        partners_.push_back(partner - atoms().begin());
      }
    }
    first_ends_.push_back(partners_.size());
    mend_images();
  }

  const std::vector<Atom>& atoms() const { return system_.atoms; }
  const std::vector<BondEnd>& ends() const { return system_.bond_ends; }

  /// Calls `action(end, partner's index, image)` for an atom's bonds, with the image flags that
  /// would put the partner nearest to it.
  void for_each_bond(std::size_t atom, auto action) const {
    for (std::size_t end = first_ends_[atom]; end < first_ends_[atom + 1]; ++end) {
      const Double3 apart = atoms()[partners_[end]].position - atoms()[atom].position;
      Int3 image = atoms()[atom].image;
      for (int axis = 0; axis < 3; ++axis) {
        image[axis] -= static_cast<int>(std::round(apart[axis] / size_[axis]));
      }
      action(ends()[end], partners_[end], image);
    }
  }

 private:
  /// Walks each molecule from its lowest id, which keeps its flags. Right flags do not change.
  void mend_images() {
    std::vector<bool> is_reached(atoms().size());
    std::vector<std::size_t> pending;
    for (std::size_t root = 0; root < atoms().size(); ++root) {
      if (is_reached[root]) continue;
      is_reached[root] = true;
      for (pending = {root}; !pending.empty();) {
        const std::size_t atom = pending.back();
        pending.pop_back();
        for_each_bond(atom, [&](const BondEnd& /*end*/, std::size_t partner, const Int3& image) {
          if (is_reached[partner]) return;
          is_reached[partner] = true;
          system_.atoms[partner].image = image;
          pending.push_back(partner);
        });
      }
    }
  }

  Share system_;
  Double3 size_;
  std::vector<std::size_t> first_ends_;  ///< For each atom, and one past the last.
  std::vector<std::size_t> partners_;    ///< For each bond end, an index of an atom.
};

}  // namespace

Share replicate(Share system, const Double3& size, const Int3& copies, int index, int count) {
  if (system.atoms.empty()) return {};
  const Tile tile(std::move(system), size);
  const auto id_of = [&](ParticleId id, const Long3& copy) {
    return id + (copy.x + copies.x * (copy.y + copies.y * copy.z)) * tile.atoms().back().id;
  };
  const std::int64_t tile_count = std::ssize(tile.atoms());
  const std::int64_t total = tile_count * product(copies);
  const auto start = [&](std::int64_t part) {
    return total / count * part + std::min(part, total % count);
  };

  Share share;
  share.atoms.reserve(start(index + 1) - start(index));
  for (std::int64_t n = start(index); n < start(index + 1); ++n) {
    const std::int64_t replica = n / tile_count;
    const Long3 copy{replica % copies.x, replica / copies.x % copies.y,
                     replica / copies.x / copies.y};
    Atom atom = tile.atoms()[n % tile_count];
    const Long3 unwrapped = copy + atom.image.as<std::int64_t>();
    const Long3 cell = modulo(unwrapped, copies);
    atom.id = id_of(atom.id, copy);
    atom.position += cell.as<double>() * size;
    for (int axis = 0; axis < 3; ++axis) {
      atom.image[axis] = static_cast<int>((unwrapped[axis] - cell[axis]) / copies[axis]);
    }
    share.atoms.push_back(atom);

    // Only a bond that closes a loop through the periodic boundary leads to another copy.
    tile.for_each_bond(n % tile_count, [&](const BondEnd& end, std::size_t partner,
                                           const Int3& image) {
      const Long3 shift = image.as<std::int64_t>() - tile.atoms()[partner].image.as<std::int64_t>();
      share.bond_ends.push_back(
          {atom.id, id_of(end.partner, modulo(copy + shift, copies)), end.type});
    });
  }
  return share;
}

}  // namespace seston::lammps
