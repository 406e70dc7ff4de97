// The keys of a type that need or exclude each other.
#include "io/case/validate_types.hpp"

#include <algorithm>

#include "io/case/walker.hpp"

namespace seston {
namespace {

using schema::dotted;

bool names_type(const ParticleSource& source, const std::string& type) {
  return std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.type; }) {
          return kind.type == type;
        } else {
          return false;
        }
      },
      source.kind);
}

struct TypeChecker {
  const Case& settings;
  const ParticleType& type;
  std::string path = dotted("types", type.name);

  void refuse(bool is_wrong, std::string_view key, std::string_view problem) const {
    if (is_wrong) throw settings.error(dotted(path, key), problem);
  }

  void refuse_driving(std::string_view problem) const {
    refuse(type.force != Double3{}, "force", problem);
    refuse(type.trap_stiffness.has_value(), "trap_stiffness", problem);
    refuse(type.oscillating_force != Double3{}, "oscillating_force", problem);
    refuse(type.thrust != 0, "thrust", problem);
  }

  void check_free() const {
    if (!type.friction && !type.radius) {
      throw schema::either_error(settings, path, "friction", "radius", false);
    }
    schema::check_range(settings, dotted(path, "radius"), type.radius, schema::positive);
    refuse(type.radius && !settings.fluid, "radius",
           "a hydrodynamic radius needs a [fluid]; without one, give friction");
    if (type.fixed) refuse_driving("a fixed type does not move; remove this, or fixed");
    refuse(type.oscillating_force != Double3{} && !type.oscillation_period, "oscillating_force",
           "needs oscillation_period");
    refuse(settings.fluid && type.thrust != 0 && type.dipole_length == 0, "thrust",
           "in a fluid this needs a dipole_length: above 0 for a pusher, below 0 for a puller");
  }

  void check_in_spheres(const ParticleSource& spheres) const {
    const std::string owner = dotted("particles", spheres.name);
    for (const ParticleSource& other : settings.particles) {
      if (&other == &spheres || !names_type(other, type.name)) continue;
      throw settings.error(
          fmt::format("particles.{}.type", other.name),
          fmt::format("[{}] belongs to the spheres of [{}]; add another type", path, owner));
    }
    refuse(type.radius.has_value(), "radius",
           fmt::format("this type is the beads of spheres; give the radius in [{}]", owner));
    const std::string problem = fmt::format(
        "does not go with the beads of spheres; remove it, and drive them with force or torque "
        "in [{}]",
        owner);
    refuse(type.fixed, "fixed", problem);
    refuse_driving(problem);
  }

  void check() const {
    const auto spheres = std::ranges::find_if(settings.particles, [&](const auto& source) {
      return std::holds_alternative<SphereSource>(source.kind) && names_type(source, type.name);
    });
    spheres == settings.particles.end() ? check_free() : check_in_spheres(*spheres);
    if (type.trap_stiffness) return;
    refuse(type.trap_center != Double3{}, "trap_center", "needs trap_stiffness");
    refuse(type.trap_velocity != Double3{}, "trap_velocity", "needs trap_stiffness");
  }
};

}  // namespace

void validate_types(const Case& settings) {
  for (const ParticleType& type : settings.types) TypeChecker{settings, type}.check();
}

}  // namespace seston
