#include "src/config/contacts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "src/config/potentials.hpp"
#include "src/config/repulsions.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

const SphereSource* spheres_in(const ParticleSource& source) {
  const auto* spheres = std::get_if<SphereSource>(&source.kind);
  return spheres != nullptr && sphere_count(*spheres) > 0 ? spheres : nullptr;
}

const ParticleType& type_of(const Case& settings, const SphereSource& spheres) {
  return settings.types[index_of(settings.types, spheres.type)];
}

bool switches_contact_off(const PairSettings* pair) {
  const auto* given =
      pair != nullptr ? std::get_if<LennardJonesSettings>(&pair->potential) : nullptr;
  return given != nullptr && given->epsilon == 0;
}

/// If the case gives a pair with the shell's beads, that decides how near a particle comes. The
/// contact then lies as deep as it can without letting the particle's centre into the sphere.
ContactParams particle_contact(const Case& settings, const SphereSource& spheres,
                               const ParticleType& type, const Units& units) {
  const PairSettings* const pair = pair_between(settings, spheres.type, type.name);
  if (switches_contact_off(pair) || !has_single_beads(settings, type)) return {};
  const RepulsionParams rule = make_params(type, units);
  return {rule, spheres.radius / units.length - (pair != nullptr ? rule.closest() : 0)};
}

/// The energy is epsilon where the two spheres touch.
ContactParams sphere_contact(const Case& settings, const SphereSource& one,
                             const SphereSource& other, const Units& units) {
  if (switches_contact_off(pair_between(settings, one.type, other.type))) return {};
  if (&one == &other && sphere_count(one) == 1) return {};
  const ParticleType& first = type_of(settings, one);
  const ParticleType& second = type_of(settings, other);
  const RepulsionParams rule =
      make_params(ParticleType{.wall_distance = (*first.wall_distance + *second.wall_distance) / 2,
                               .wall_epsilon = std::max(*first.wall_epsilon, *second.wall_epsilon)},
                  units);
  return {rule, (one.radius + other.radius) / units.length - rule.distance};
}

/// The stiffness of WCA under a load. In units of epsilon and sigma, it is 72 / 2^(1/3) at no load,
/// and 456 at the load of 24. The line through these is at most 14% too high beyond.
double stiffness_under(const RepulsionParams& rule, double load) {
  const double sigma = 2 * rule.distance;
  return (57.15 * rule.potential.epsilon / sigma + 16.62 * load) / sigma;
}

/// Finds what limits the time step of the spheres most. It works in the engine's units.
class StepLimit {
 public:
  StepLimit(const Case& settings, const Model& model) : settings_(settings), model_(model) {
    for (std::size_t k = 0; k < settings.particles.size(); ++k)
      if (const SphereSource* spheres = spheres_in(settings.particles[k])) add_table(k, *spheres);
  }

  double rate = 0;  ///< One over the longest step that works.
  std::string problem;

 private:
  void add_table(std::size_t source, const SphereSource& spheres) {
    const auto add = [&](double own_rate, const std::string& what) {
      if (own_rate <= rate) return;
      rate = own_rate;
      problem = fmt::format("[particles.{}]: {}", settings_.particles[source].name, what);
    };
    // The integrator is stable up to 2 radians a step, whatever the friction.
    const auto add_contact = [&](double stiffness, double other_inverse_mass,
                                 const std::string& other) {
      add(std::sqrt(stiffness * (inverse_mass(spheres) + other_inverse_mass)) / 2,
          "their contact with " + other + " would be unstable");
    };

    // With strong friction, a bead's speed swings about its mean by half of a step's kick. A torque
    // accelerates the surface by radius torque / (2/5 mass radius^2).
    const double turning =
        2.5 * std::sqrt(squared(spheres.torque)) / spheres.radius / model_.units.force();
    add(std::sqrt((load(spheres) + turning) * inverse_mass(spheres) / model_.speed_limit),
        "their force and torque change their speed too much in one step");

    const Index type = model_.body_sources[source].rule.type;
    if (!model_.repulsions.empty())
      add_contact(stiffness_under(model_.repulsions[type], load(spheres)), 0, "a wall");

    const std::span<const ContactParams> contacts = model_.contacts_of(source);
    for (std::size_t k = 0; k < settings_.types.size(); ++k) {
      if (contacts[k].cutoff() == 0) continue;
      // As for pairs and walls: the stiffness at 1.1 sigma, and a factor of 2 for bonded chains.
      const RepulsionParams& repulsion = contacts[k].repulsion;
      add_contact(2 * stiffness(PairParams{repulsion.potential}, 2.2 * repulsion.distance),
                  model_.types[k].inverse_mass, "[types." + settings_.types[k].name + "]");
    }
    for (std::size_t k = 0; k < settings_.particles.size(); ++k) {
      const ContactParams& contact = contacts[settings_.types.size() + k];
      if (contact.cutoff() == 0) continue;
      const SphereSource& other = *spheres_in(settings_.particles[k]);
      add_contact(stiffness_under(contact.repulsion, std::max(load(spheres), load(other))),
                  inverse_mass(other), "[particles." + settings_.particles[k].name + "]");
    }
  }

  double load(const SphereSource& spheres) const {
    return steady_force(settings_, spheres) / model_.units.force();
  }
  double inverse_mass(const SphereSource& spheres) const {
    return model_.units.mass / *spheres.mass;
  }

  const Case& settings_;
  const Model& model_;
};

}  // namespace

std::vector<ContactParams> make_contacts(const ResolvedCase& resolved, const Units& units) {
  const Case& settings = resolved.settings;
  std::vector<ContactParams> contacts;
  if (!has_spheres(settings)) return contacts;
  for (const ParticleSource& source : settings.particles) {
    const SphereSource* const spheres = resolved.has_bare_shells ? nullptr : spheres_in(source);
    for (const ParticleType& type : settings.types) {
      contacts.push_back(spheres != nullptr ? particle_contact(settings, *spheres, type, units)
                                            : ContactParams{});
    }
    for (const ParticleSource& other : settings.particles) {
      contacts.push_back(spheres != nullptr && spheres_in(other) != nullptr
                             ? sphere_contact(settings, *spheres, *spheres_in(other), units)
                             : ContactParams{});
    }
  }
  return contacts;
}

void check_sphere_stability(const Case& settings, const Model& model) {
  const StepLimit limit(settings, model);
  const double excess = limit.rate * model.step;
  if (excess <= 1) return;
  // The limit is that under a steady load, which an impact doubles.
  const double advised = settings.run.dt / excess / std::numbers::sqrt2;
  throw settings.error(
      "run.dt",
      fmt::format(
          "{} is too long for the spheres of {}; use a dt of at most {:.3g}, or a larger mass",
          settings.run.dt, limit.problem, advised));
}

}  // namespace seston
