#include "src/setup/rigid_molecules.hpp"

#include <algorithm>
#include <span>

#include "kernels/symmetric.hpp"

namespace seston {
namespace {

/// A bead on its way to the rank that assembles its molecule, and back.
struct Member {
  std::int64_t molecule;
  ParticleState state;
  int rank;
  std::size_t place;
};

struct Molecule {
  std::int64_t number;
  BodyState body;
};

/// Beads on a line have no inertia about it, and no torque either. Any value keeps that spin zero.
void complete_inertia(BodyState& body) {
  const double largest = (body.inertia[0] + body.inertia[1] + body.inertia[2]) / 2;
  body.freedoms = largest == 0                                                     ? 3
                  : determinant(body.inertia) < 1e-9 * largest * largest * largest ? 5
                                                                                   : 6;
  const double each = largest == 0 ? body.mass : largest;
  if (body.freedoms < 6) body.inertia = {each, each, each};
}

/// Each bead is taken at its image nearest to the one before it, and gets its arm and that image.
BodyState assemble(std::span<Member> members, const Model& model) {
  const ParticleState head = members.front().state;
  BodyState body{.orientation = {1}, .beads = static_cast<std::int32_t>(members.size())};
  const auto mass_of = [&](const Member& member) { return model.types[member.state.type].mass; };
  const auto offset_of = [&](const ParticleState& bead) {
    return Unwrapping{model.box}(bead.position - head.position, bead.image - head.image);
  };
  const auto velocity_of = [&](const ParticleState& bead, int side) {
    return bead.velocity +
           Double3{(bead.image.y - side) * model.initial_shear_rate * model.box.y, 0, 0};
  };

  Double3 centre{};
  const ParticleState* before = &head;
  for (Member& member : members) {
    const Ticks apart = member.state.position - before->position;
    member.state.image =
        before->image + crossings(nearest_image(apart) - apart) * model.periodic.as<int>();
    before = &member.state;
    body.mass += mass_of(member);
    centre += offset_of(member.state) * mass_of(member);
  }
  centre = centre / body.mass;
  const Ticks position = head.position + model.space.ticks(centre);
  body.position = inside_box(position);
  body.image = head.image + crossings(position);

  Symmetric second{};
  for (Member& member : members) {
    const Double3 arm = offset_of(member.state) - centre;
    const Double3 momentum = velocity_of(member.state, body.image.y) * mass_of(member);
    member.state.attitude = arm.as<float>();
    body.velocity += momentum / body.mass;
    body.angular_momentum += cross(arm, momentum);
    add_to(second, outer(arm, arm * mass_of(member)));
  }
  body.inertia = inertia_of(second);
  complete_inertia(body);
  return body;
}

}  // namespace

void add_rigid_molecules(ParticleShare& share, const std::vector<std::int64_t>& molecules,
                         std::size_t source, const Model& model, const Ranks& ranks) {
  std::vector<Member> members;
  for (std::size_t i = 0; i < molecules.size(); ++i)
    if (molecules[i] != 0) members.push_back({molecules[i], share.particles[i], ranks.rank(), i});
  members = ranks.deliver(std::move(members), [&](const Member& member) {
    return int(std::uint64_t(member.molecule) % ranks.count());
  });
  std::ranges::sort(members, {}, [](const Member& member) {
    return std::pair(member.molecule, member.state.id);
  });

  std::vector<Molecule> assembled;
  for (auto first = members.begin(); first != members.end();) {
    const auto end =
        std::ranges::upper_bound(first, members.end(), first->molecule, {}, &Member::molecule);
    assembled.push_back({first->molecule, assemble({first, end}, model)});
    assembled.back().body.source = static_cast<std::int32_t>(source);
    first = end;
  }
  assembled = ranks.gather(assembled);
  std::ranges::sort(assembled, {}, &Molecule::number);

  for (const Member& member :
       ranks.deliver(std::move(members), [](const Member& sent) { return sent.rank; })) {
    const auto molecule =
        std::ranges::lower_bound(assembled, member.molecule, {}, &Molecule::number);
    ParticleState& bead = share.particles[member.place] = member.state;
    bead.body =
        static_cast<std::int32_t>(std::ssize(share.bodies) + (molecule - assembled.begin()) + 1);
  }
  for (const Molecule& molecule : assembled) share.bodies.push_back(molecule.body);
}

}  // namespace seston
