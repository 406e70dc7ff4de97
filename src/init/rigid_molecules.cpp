#include "src/init/rigid_molecules.hpp"

#include <algorithm>
#include <span>

#include "kernels/core/symmetric.hpp"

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

/// The frame in which the second moments are diagonal and fall from x to z, by Jacobi's rotations.
Quaternion principal_frame(const Symmetric& second) {
  Quaternion frame{1};
  for (int turn = 0; turn < 60; ++turn) {
    const auto axis = [&](int a) {
      return rotate(frame, Double3{a == 0 ? 1.0 : 0, a == 1 ? 1.0 : 0, a == 2 ? 1.0 : 0});
    };
    const Double3 a = axis(turn % 3 == 2 ? 1 : 0);
    const Double3 b = axis(turn % 3 == 0 ? 1 : 2);
    const double angle = std::atan2(2 * dot(a, times(second, b)),
                                    dot(a, times(second, a)) - dot(b, times(second, b))) /
                         2;
    frame = turned(frame, cross(a, b) * angle);
  }
  return frame;
}

/// Gives the body its frame and inertia, and the beads their places in it.
void align(BodyState& body, std::span<Member> members, const std::vector<Double3>& arms,
           const Symmetric& second) {
  body.orientation = principal_frame(second);
  const auto along = [&](const Double3& own) {
    const Double3 axis = rotate(body.orientation, own);
    return std::max(dot(axis, times(second, axis)), 0.0);
  };
  const Double3 spread{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
  body.inertia = {spread.y + spread.z, spread.z + spread.x, spread.x + spread.y};

  // Beads that are on a line, but for their file's rounding, have no torque about it. Any inertia
  // then keeps that spin zero. Otherwise it must stand out from the rounding of the body's sums.
  const bool is_line = body.inertia.x <= 1e-4 * body.inertia.z / std::pow(body.beads, 2);
  body.freedoms = spread.x == 0 ? 3 : is_line ? 5 : 6;
  body.inertia.x = std::max(body.inertia.x, 1e-5 * body.inertia.z);
  if (is_line) {
    body.inertia = Double3{1, 1, 1} * (spread.x == 0 ? body.mass : spread.x);
    const Double3 line = rotate(body.orientation, {1, 0, 0});
    body.angular_momentum -= line * dot(line, body.angular_momentum);
  }
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Double3 own = rotate(body.orientation, arms[k], -1);
    members[k].state.director = (is_line ? Double3{own.x, 0, 0} : own).as<float>();
  }
}

BodyState assemble(std::span<Member> members, const Model& model) {
  const ParticleState head = members.front().state;
  BodyState body{.beads = static_cast<std::int32_t>(members.size())};
  const auto mass_of = [&](const Member& member) { return model.types[member.state.type].mass; };
  const auto offset_of = [&](const ParticleState& bead) {
    return Unwrapping{model.box}(bead.position - head.position, bead.image - head.image);
  };
  const auto velocity_of = [&](const ParticleState& bead, int side) {
    return bead.velocity +
           Double3{(bead.image.y - side) * model.initial_shear_rate * model.box.y, 0, 0};
  };

  Double3 centre{};
  for (const Member& member : members) {
    body.mass += mass_of(member);
    centre += offset_of(member.state) * mass_of(member);
  }
  centre = centre / body.mass;
  const FixedPosition position = head.position + model.space.ticks(centre);
  body.position = inside_box(position);
  body.image = head.image + crossings(position);

  Symmetric second{};
  std::vector<Double3> arms;
  for (const Member& member : members) {
    const Double3 arm = arms.emplace_back(offset_of(member.state) - centre);
    const Double3 momentum = velocity_of(member.state, body.image.y) * mass_of(member);

    body.velocity += momentum / body.mass;
    body.angular_momentum += cross(arm, momentum);
    add_to(second, outer(arm, arm * mass_of(member)));
  }
  align(body, members, arms, second);
  return body;
}

}  // namespace

void add_rigid_molecules(LocalSnapshot& share, const std::vector<std::int64_t>& molecules,
                         std::size_t source, const Model& model, const Communicator& ranks) {
  std::vector<Member> members;
  for (std::size_t i = 0; i < molecules.size(); ++i)
    if (molecules[i] != 0) members.push_back({molecules[i], share.particles[i], ranks.rank(), i});
  members = ranks.deliver(std::move(members), [&](const Member& member) {
    return int(std::uint64_t(member.molecule) % ranks.size());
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
