#include "src/init/bond_checks.hpp"

#include <fmt/format.h>

#include "decomposition/communicator.hpp"
#include "decomposition/id_rows.hpp"
#include "io/lammps/whole_molecule.hpp"
#include "src/config/potentials.hpp"
#include "src/engine/validation.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

struct BondChecker {
  const Double3& period;
  const Case& settings;
  const Model& model;
  BondLengths lengths{settings, model};
  PeriodicBox box{model.box, model.periodic};

  bool moves(const ParticleState& bead) const { return model.types[bead.type].inverse_mass > 0; }

  bool feels_noise(const ParticleState& bead) const {
    return moves(bead) && model.types[bead.type].noise > 0;
  }

  void check(const ParticleState& bead, const ParticleState& partner, std::int64_t type) const {
    if (!moves(bead) || (bead.body != 0 && bead.body == partner.body)) return;
    const auto refuse = [&](const std::string& problem) {
      throw RunError(fmt::format("the bond between particles {} and {} {}",
                                 std::min(bead.id, partner.id), std::max(bead.id, partner.id),
                                 problem));
    };
    const Double3 from = box.point(bead.position);
    const Double3 bond = box.nearest(box.point(partner.position) - from);

    const auto* spring = std::get_if<Harmonic>(&model.bonds[type].potential);
    if (spring != nullptr && spring->k * spring->length > 0 && !feels_noise(bead) &&
        !feels_noise(partner) &&
        model.space.site(bead.position, 0).at == model.space.site(partner.position, 0).at) {
      refuse("has a length of 0, so its force has no direction. Move one of them");
    }

    const Double3 direct = bond * model.units.length;
    const Vec3<bool> closed{!box.periodic.x, !box.periodic.y, !box.periodic.z};
    const Int3 shift = lammps::nearest_image_shift(direct, period, closed);
    if (lengths.is_cut(type, direct, direct + shift.as<double>() * period)) {
      refuse(
          fmt::format("crosses the boundary along {}, which box.periodic closes with walls. Make "
                      "that axis periodic, or start from molecules that lie between the walls",
                      shift.x != 0   ? 'x'
                      : shift.y != 0 ? 'y'
                                     : 'z'));
    }

    // The segment stops just short of the partner, which may be fixed on a wall.
    if (settings.solids.empty()) return;
    if (const auto wall = model.solids->wall_between(from, from + bond * (1 - 1e-6))) {
      refuse(fmt::format("passes through the wall \"{}\". Move the molecule or the wall",
                         model.solids->walls()[*wall].name));
    }
  }
};

}  // namespace

BondLengths::BondLengths(const Case& settings, const Model& model) {
  for (std::size_t k = 0; k < model.bonds.size(); ++k) {
    likeliest_.push_back(model.units.length * likeliest_length(model.bonds[k], {}, model.kT,
                                                               model.interaction_length()));
    reach_.push_back(extent_of(settings.bonds[k], settings.run.kT).reach);
  }
}

bool BondLengths::is_cut(std::int64_t type, const Double3& direct, const Double3& wrapped) const {
  const double length = std::sqrt(squared(direct));
  return wrapped != direct && length > reach_[type] &&
         std::abs(std::sqrt(squared(wrapped)) - likeliest_[type]) < (length - likeliest_[type]) / 2;
}

void check_bonds(LocalSnapshot& share, const Double3& period, const Case& settings,
                 const Model& model, const Communicator& ranks) {
  if (model.bond_count == 0) return;
  const IdRows rows = distribute_by_id(share, ranks);
  validate_particles(share.particles, model, ranks);
  const std::vector<ParticleState>& beads = share.particles;
  const std::vector<ParticleState> partners =
      rows.look_up(share.groups[bond_kind], &GroupMember::partner,
                   [&](ParticleId id) { return beads[index_of_id(beads, id)]; });
  ranks.collectively([&] {
    const BondChecker checker{period, settings, model};
    for (std::size_t k = 0; k < partners.size(); ++k) {
      const GroupMember& end = share.groups[bond_kind][k];
      checker.check(beads[index_of_id(beads, end.particle)], partners[k], end.type);
    }
  });
}

}  // namespace seston
