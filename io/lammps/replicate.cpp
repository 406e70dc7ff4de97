// Makes each copy by unwrapping the tile, shifting it by whole edges and wrapping it again.
#include "io/lammps/replicate.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "decomposition/even_split.hpp"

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
    std::vector<Atom> given = is_rigid ? atoms() : std::vector<Atom>{};
    mend_images();
    gather_molecules(given);
  }

  const std::vector<Atom>& atoms() const { return system_.atoms; }

  std::span<const GroupMember> groups_of(const BondedKind& kind, std::size_t atom) const {
    const std::vector<GroupMember>& all = system_.groups[kind];
    return {std::ranges::lower_bound(all, atoms()[atom].id, {}, &GroupMember::particle),
            std::ranges::upper_bound(all, atoms()[atom].id, {}, &GroupMember::particle)};
  }

  /// The copy whose atom `to_id` is nearest to the atom `from_id` of copy zero. Only a link that
  /// closes a loop through the periodic boundary, or joins two molecules across it, leads to
  /// another.
  Long3 shift(ParticleId from_id, ParticleId to_id) const {
    const std::size_t to = index_of(to_id);
    return nearest_image(index_of(from_id), to).as<std::int64_t>() -
           atoms()[to].image.as<std::int64_t>();
  }

  std::size_t index_of(ParticleId id) const {
    if (atoms().back().id == std::ssize(atoms())) return id - 1;  // no id is missing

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
        for (const GroupMember& bond : groups_of(bond_kind, atom)) {
          const std::size_t partner = index_of(bond.partner());
          if (is_reached[partner]) continue;
          is_reached[partner] = true;
          system_.atoms[partner].image = nearest_image(atom, partner);
          pending.push_back(partner);
        }
      }
    }
  }

  Share system_;
  MoleculeBox box_;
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
  const ItemRange own = even_split(tile_count * product(copies), count, index);

  Share share;
  share.atoms.reserve(own.size);
  for (std::int64_t n = own.first; n < own.end(); ++n) {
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

    for (const BondedKind& kind : bonded_kinds) {
      for (const GroupMember& member : tile.groups_of(kind, original)) {
        // Each particle of a group is taken from the copy that is nearest to the particle before.
        BondedGroup group = member.group();
        const auto ids = group.particles;
        Long3 from = member.slot == 0 ? copy : copy + tile.shift(member.particle, ids[0]);
        for (int k = 0; k < kind.size; ++k) {
          if (k > 0) from += tile.shift(ids[k - 1], ids[k]);
          group.particles[k] = id_of(ids[k], from);
        }
        share.groups[kind].push_back(member_of(kind, group, member.slot));
      }
    }
  }
  return share;
}

}  // namespace seston::lammps
