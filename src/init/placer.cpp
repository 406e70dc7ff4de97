#include "src/init/placer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "src/config/potentials.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

constexpr int bend_steps = 4096;

double bend_at(std::ptrdiff_t step) { return std::numbers::pi * (double(step) + 0.5) / bend_steps; }

/// The angle from 0 to pi at which a cumulative distribution reaches the fraction `chance`.
double draw(const std::vector<double>& cumulative, double chance) {
  return bend_at(std::ranges::lower_bound(cumulative, chance * cumulative.back()) -
                 cumulative.begin());
}

/// Keeps the heading's part across the last one, and draws the bend between the two.
Double3 bent(const Double3& heading, const Double3& last, const std::vector<double>& bends,
             double chance) {
  const double bend = draw(bends, chance);
  const Double3 across = heading - last * dot(heading, last);
  return last * std::cos(bend) + across * (std::sin(bend) / std::sqrt(dot(across, across)));
}

/// Turns the heading about the last bond, to a dihedral angle drawn from `torsions`. The heading's
/// own dihedral angle is uniformly distributed, so it serves as the random number.
Double3 twisted(const Double3& heading, const Double3& last, const Double3& before_last,
                const std::vector<double>& torsions) {
  const Double3 across = last * dot(before_last, last) - before_last;
  const Double3 cis = across / std::sqrt(dot(across, across));
  const Double3 side = cross(last, cis);
  const double x = dot(heading, cis);
  const double y = dot(heading, side);
  const double phi = 2 * draw(torsions, 0.5 + std::atan2(y, x) / (2 * std::numbers::pi));
  return last * dot(heading, last) +
         (cis * std::cos(phi) + side * std::sin(phi)) * std::hypot(x, y);
}

/// The cumulative sum of measure(angle) exp(-energy(angle) / kT) over the angles of bend_at.
std::vector<double> cumulative_boltzmann(double kT, const auto& measure, const auto& energy) {
  std::vector<double> sums;
  for (int step = 0; step < bend_steps; ++step) sums.push_back(energy(bend_at(step)));
  const double lowest = std::ranges::min(sums);
  double sum = 0;
  for (int step = 0; step < bend_steps; ++step) {
    const double excess = sums[step] - lowest;
    sums[step] = sum += measure(bend_at(step)) * (excess > 0 ? std::exp(-excess / kT) : 1);
  }
  return sums;
}

}  // namespace

Placer::Shape::Shape(const Case& settings, const Model& model, const ChainSource& chains) {
  const std::size_t type = index_of(settings.types, chains.type);
  const double length = seston::bond_length(settings, model, chains);
  bond_length = length * model.units.length;
  // A bead does not fold back onto the one before the last, which gives a melt's stiffness.
  const double gap = 1.02 * contact_distance(settings, model, type, type) / length;
  min_cosine = std::min(gap * gap / 2 - 1, 0.5);

  const auto energy = [&](const AngularParams& params, double sine, double cosine) {
    return dispatch(params, [&](const auto& of) { return of(sine, cosine).energy; });
  };
  if (chains.group_count(angle_kind) > 0) {
    const AngularParams& params =
        model.angular[angle_kind][index_of(settings.angles, *chains.angle)];
    bends = cumulative_boltzmann(
        model.kT, [](double bend) { return std::sin(bend); },
        [&](double bend) { return energy(params, std::sin(bend), -std::cos(bend)); });
  }
  if (chains.group_count(dihedral_kind) > 0) {
    const AngularParams& params =
        model.angular[dihedral_kind][index_of(settings.dihedrals, *chains.dihedral)];
    torsions = cumulative_boltzmann(
        model.kT, [](double /*half*/) { return 1.0; },
        [&](double half) { return energy(params, std::sin(2 * half), std::cos(2 * half)); });
  }
}

Placer::Placer(const Case& settings, const Model& model, const SpherePlacer& spheres,
               std::string key, std::size_t type, const std::optional<Corners>& region)
    : settings_(settings),
      model_(model),
      spheres_(spheres),
      key_(std::move(key)),
      type_(type),
      region_(region) {}

bool Placer::is_free(const Double3& position) const {
  if (spheres_.is_inside_one(model_.from_case(position), type_)) return false;
  if (!model_.solids) return true;
  const double distance = model_.repulsions[type_].distance;
  return model_.solids->clearance(model_.from_case(position), distance) >= distance;
}

Double3 Placer::anywhere(ParticleId id) const {
  constexpr int attempts = 100'000;
  const auto [low, high] =
      region_.value_or(Corners{model_.case_origin, model_.case_origin + model_.case_box});
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const RandomBits bits = RandomStream(model_.seed, Purpose::start_position, attempt)(id);
    const Double3 position = low + (high - low) * uniform_vector(bits);
    if (is_free(position)) return position;
  }
  throw settings_.error(key_,
                        "finds no place outside the walls and spheres; give it a region that holds "
                        "fluid, or a smaller wall_distance");
}

bool Placer::may_step(const Double3& from, const Double3& to) const {
  for (int a = 0; region_ && a < 3; ++a)
    if (to[a] < (*region_)[0][a] || to[a] > (*region_)[1][a]) return false;
  return is_free(to) &&
         !(model_.solids && model_.solids->crosses(model_.from_case(from), model_.from_case(to)));
}

std::vector<Double3> Placer::walk(ParticleId first, std::int64_t length, const Shape& shape) const {
  constexpr int attempts = 1000;
  std::vector<Double3> beads{anywhere(first)};
  Double3 last{};
  Double3 before_last{};
  for (int attempt = 0; std::ssize(beads) < length; ++attempt) {
    if (attempt == attempts) {
      throw settings_.error(
          key_,
          fmt::format(
              "its region, or a pore between the walls, is too small for bonds of length {:.4g}",
              shape.bond_length));
    }
    const RandomBits bits =
        RandomStream(model_.seed, Purpose::chain_walk, attempt)(first + std::ssize(beads));
    const std::optional<Double3> drawn = try_direction(bits);
    if (!drawn) continue;
    Double3 heading = *drawn;

    // In a tight corner any heading will do.
    if (beads.size() > 1 && attempt <= attempts / 2) {
      if (!shape.bends.empty()) heading = bent(heading, last, shape.bends, uniform(bits[3]));
      if (!shape.torsions.empty() && beads.size() > 2)
        heading = twisted(heading, last, before_last, shape.torsions);
      if (dot(heading, last) < shape.min_cosine) continue;
    }
    const Double3 to = beads.back() + heading * shape.bond_length;
    if (!may_step(beads.back(), to)) continue;
    beads.push_back(to);
    before_last = std::exchange(last, heading);
    attempt = -1;
  }
  return beads;
}

}  // namespace seston
