#include "src/init/file_molecules.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "decomposition/id_rows.hpp"
#include "io/lammps/whole_molecule.hpp"
#include "src/analysis/molecules.hpp"
#include "src/init/bond_checks.hpp"

namespace seston {
namespace {

using lammps::Atom;

/// The type of a link that holds two atoms of a rigid molecule together while flags are corrected.
constexpr std::int32_t rigid_link = -1;

/// What the case makes of the faces of the file's box, along each axis.
struct Faces {
  Vec3<bool> periodic{};
  Vec3<bool> walls{};
  Vec3<bool> ignored{};  ///< The case's edge differs from the file's by more than a tenth.

  Faces(const Double3& file_size, const Model& model) {
    for (int a = 0; a < 3; ++a) {
      const bool is_same = std::abs(model.case_box[a] / file_size[a] - 1) <= 0.1;
      (!is_same ? ignored : model.periodic[a] ? periodic : walls)[a] = true;
    }
  }
};

class Joiner {
 public:
  Joiner(const ParticleSource& source, FileMolecules& file, const Case& settings,
         const Model& model, const Communicator& ranks)
      : source_(source),
        summary_(file.summary),
        atoms_(file.share.atoms),
        settings_(settings),
        model_(model),
        ranks_(ranks),
        faces_(summary_.size, model) {
    links_.groups[bond_kind] = file.share.groups[bond_kind];
  }

  void clear_flags_at_walls() {
    for (Atom& atom : atoms_)
      for (int a = 0; a < 3; ++a) atom.image[a] = faces_.walls[a] ? 0 : atom.image[a];
  }

  void join_rigid_molecules() {
    atoms_ = ranks_.deliver(std::move(atoms_), [&](const Atom& atom) {
      return atom.molecule == 0 ? ranks_.rank() : int(std::uint64_t(atom.molecule) % ranks_.size());
    });
    ranks_.collectively([&] {
      for (const std::span<Atom> molecule : lammps::group_by_molecule(atoms_)) {
        make_whole(molecule, {summary_.size, faces_.periodic, summary_.has_image_flags});
        for (int a = 0; a < 3; ++a)
          if (faces_.walls[a] || (faces_.ignored[a] && !summary_.has_image_flags))
            require_uncut(molecule, a);
        for (std::size_t k = 1; k < molecule.size(); ++k)
          add_group(links_.groups, bond_kind,
                    {.type = rigid_link, .particles = {molecule[k - 1].id, molecule[k].id}});
      }
    });
    std::ranges::sort(atoms_, {}, &Atom::id);
  }

  /// Leaves the atoms distributed by id, and returns how.
  IdRows join_bonded_atoms() {
    for (const Atom& atom : atoms_) links_.particles.push_back({.id = atom.id});
    IdRows rows = distribute_by_id(links_, ranks_);
    atoms_ = rows.deliver(std::move(atoms_), &Atom::id);

    const auto end_at = [&](ParticleId id) {
      const Atom& atom = atoms_[index_of_id(links_.particles, id)];
      return End{atom.unwrapped(summary_.size), is_rigid() ? atom.molecule : 0};
    };
    const std::vector<End> partners =
        rows.look_up(links_.groups[bond_kind], &GroupMember::partner, end_at);
    const BondLengths lengths(settings_, model_);
    std::vector<Int3> shifts;
    for (const GroupMember& link : links_.groups[bond_kind])
      shifts.push_back(shift_of(link, end_at(link.particle), partners[shifts.size()], lengths));

    const bool is_torn = std::ranges::any_of(shifts, [](Int3 shift) { return shift != Int3{}; });
    if (ranks_.max(std::int64_t{is_torn ? 1 : 0}) == 0) return rows;
    shifts = sum_along_bonds(ranks_, rows, links_, shifts);
    for (std::size_t i = 0; i < atoms_.size(); ++i) atoms_[i].image += shifts[i];
    return rows;
  }

  bool is_rigid() const { return std::get<LammpsSource>(source_.kind).rigid; }

 private:
  struct End {
    Double3 position;
    std::int64_t body;
  };

  /// The file's box edges by which the partner must move to lie beside its atom.
  Int3 shift_of(const GroupMember& link, const End& own, const End& partner,
                const BondLengths& lengths) const {
    if (own.body != 0 && own.body == partner.body) return {};
    const Double3& size = summary_.size;
    const Double3 given = partner.position - own.position;
    const Int3 shift = lammps::nearest_image_shift(given, size, faces_.periodic);
    const Double3 direct = given + shift.as<double>() * size;
    const Int3 more = lammps::nearest_image_shift(direct, size, faces_.ignored);
    return lengths.is_cut(link.type, direct, direct + more.as<double>() * size) ? shift + more
                                                                                : shift;
  }

  /// Throws if the molecule would be far more compact if the file were periodic along the axis.
  void require_uncut(std::span<const Atom> molecule, int axis) const {
    std::vector<Atom> copy;
    for (const Atom& atom : molecule) copy.push_back({.position = atom.unwrapped(summary_.size)});
    lammps::MoleculeBox box{summary_.tile_size, {}, true};
    box.periodic[axis] = true;
    if (!make_whole(copy, box)) return;
    throw settings_.error(
        "particles." + source_.name + ".file",
        fmt::format("rigid molecule {} seems to cross the boundary of the file's box along {}, {}. "
                    "If it is whole as written, widen the file's box along that axis, and give "
                    "the run's as box.size and box.origin",
                    molecule[0].molecule, "xyz"[axis],
                    faces_.walls[axis]
                        ? "which box.periodic closes with walls. Move it between the walls"
                        : "where box.size differs. Give the atoms image flags"));
  }

  const ParticleSource& source_;
  const lammps::Summary& summary_;
  std::vector<Atom>& atoms_;
  const Case& settings_;
  const Model& model_;
  const Communicator& ranks_;
  Faces faces_;
  LocalSnapshot links_;  ///< The atoms' ids, with their bonds and rigid links.
};

}  // namespace

FileMolecules read_molecules(const ParticleSource& source, const Case& settings, const Model& model,
                             const Communicator& ranks) {
  FileMolecules file;
  lammps::Share& share = file.share;
  ranks.collectively([&] {
    const auto& data = std::get<LammpsSource>(source.kind);
    file.summary = lammps::summarize(data);
    file.share = read_share(data, file.summary, ranks.rank(), ranks.size(), model.periodic);
  });
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    const auto types = tables_by_number(file.summary.group_types[kind], settings.*tables);
    for (GroupMember& member : share.groups[kind])
      member.type = std::int32_t(types.at(member.type));
  });

  Joiner joiner(source, file, settings, model, ranks);
  joiner.clear_flags_at_walls();
  if (joiner.is_rigid()) joiner.join_rigid_molecules();
  const IdRows rows = joiner.join_bonded_atoms();
  share.groups = rows.deliver(std::move(share.groups));
  return file;
}

}  // namespace seston
