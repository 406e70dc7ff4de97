// Makes each copy by unwrapping the tile, shifting it by whole edges and wrapping it again.
#include "io/lammps/replicate.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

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
  Tile(Share system, const MoleculeBox& box, bool is_rigid)
      : system_(std::move(system)), box_(box) {
    partners_.reserve(system_.half_bonds.size());
    first_ends_.reserve(atoms().size() + 1);
    for (const Atom& atom : atoms()) {
      first_ends_.push_back(partners_.size());
      while (partners_.size() < ends().size() && ends()[partners_.size()].particle == atom.id) {
        partners_.push_back(index_of(ends()[partners_.size()].partner));
      }
    }
    first_ends_.push_back(partners_.size());
    std::vector<Atom> given = is_rigid ? atoms() : std::vector<Atom>{};
    mend_images();
    gather_molecules(given);
  }

  const std::vector<Atom>& atoms() const { return system_.atoms; }
  const std::vector<HalfBond>& ends() const { return system_.half_bonds; }

  /// Calls `action(end, partner's index, image)` for an atom's bonds, with the image flags that
  /// would put the partner nearest to it.
  void for_each_bond(std::size_t atom, auto action) const {
    for (std::size_t end = first_ends_[atom]; end < first_ends_[atom + 1]; ++end) {
      action(ends()[end], partners_[end], nearest_image(atom, partners_[end]));
    }
  }

  std::span<const AngleEnd> angle_ends(ParticleId id) const {
    const std::vector<AngleEnd>& all = system_.angle_ends;
    return {std::ranges::lower_bound(all, id, {}, &AngleEnd::particle),
            std::ranges::upper_bound(all, id, {}, &AngleEnd::particle)};
  }

  /// The copy whose atom `to` is nearest to the atom `from` of copy zero. Only a link that closes
  /// a loop through the periodic boundary, or joins two molecules across it, leads to another.
  Long3 shift(std::size_t from, std::size_t to) const {
    return nearest_image(from, to).as<std::int64_t>() - atoms()[to].image.as<std::int64_t>();
  }

  std::size_t index_of(ParticleId id) const {
    return std::ranges::lower_bound(atoms(), id, {}, &Atom::id) - atoms().begin();
  }

 private:
  /// Along a closed axis, `to` keeps its flag.
  Int3 nearest_image(std::size_t from, std::size_t to) const {
    const Double3 apart = atoms()[to].unwrapped(box_.size) - atoms()[from].unwrapped(box_.size);
    return atoms()[to].image + nearest_image_shift(apart, box_.size, box_.periodic);
  }

  /// `given` has the file's own flags. A rigid molecule needs no bonds to be whole.
  void gather_molecules(std::vector<Atom>& given) {
    for (const std::span<Atom> molecule : group_by_molecule(given)) {
      make_whole(molecule, box_);
      for (const Atom& atom : molecule) system_.atoms[index_of(atom.id)].image = atom.image;
    }
  }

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
        for_each_bond(atom, [&](const HalfBond& /*end*/, std::size_t partner, const Int3& image) {
          if (is_reached[partner]) return;
          is_reached[partner] = true;
          system_.atoms[partner].image = image;
          pending.push_back(partner);
        });
      }
    }
  }

  Share system_;
  MoleculeBox box_;
  std::vector<std::size_t> first_ends_;  ///< For each atom, and one past the last.
  std::vector<std::size_t> partners_;    ///< For each bond end, an index of an atom.
};

}  // namespace

Share replicate(Share system, const MoleculeBox& box, const LammpsSource& source, int index,
                int count) {
  if (system.atoms.empty()) return {};
  const Int3& copies = source.replicate;
  const Tile tile(std::move(system), box, source.rigid);
  std::int64_t largest_molecule = 0;
  for (const Atom& atom : tile.atoms()) {
    largest_molecule = std::max(largest_molecule, std::abs(atom.molecule));
  }
  const auto id_of = [&](ParticleId id, const Long3& any_copy) {
    const Long3 copy = modulo(any_copy, copies);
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
    const std::size_t original = n % tile_count;
    Atom atom = tile.atoms()[original];
    const Long3 unwrapped = copy + atom.image.as<std::int64_t>();
    const Long3 cell = modulo(unwrapped, copies);
    atom.id = id_of(atom.id, copy);
    if (atom.molecule != 0)
      atom.molecule += (atom.molecule > 0 ? replica : -replica) * largest_molecule;
    atom.position += cell.as<double>() * box.size;
    for (int axis = 0; axis < 3; ++axis) {
      atom.image[axis] = static_cast<int>((unwrapped[axis] - cell[axis]) / copies[axis]);
    }
    share.atoms.push_back(atom);

    tile.for_each_bond(
        original, [&](const HalfBond& end, std::size_t partner, const Int3& /*image*/) {
          share.half_bonds.push_back(
              {atom.id, id_of(end.partner, copy + tile.shift(original, partner)), end.type});
        });
    // Both arms of an angle are measured from its vertex.
    for (AngleEnd end : tile.angle_ends(tile.atoms()[original].id)) {
      const std::size_t vertex = end.is_vertex != 0 ? original : tile.index_of(end.first);
      const Long3 vertex_copy = copy - tile.shift(vertex, original);
      for (ParticleId* id : {&end.particle, &end.first, &end.second}) {
        *id = id_of(*id, vertex_copy + tile.shift(vertex, tile.index_of(*id)));
      }
      if (end.is_vertex != 0 && end.first > end.second) std::swap(end.first, end.second);
      share.angle_ends.push_back(end);
    }
  }
  return share;
}

}  // namespace seston::lammps
