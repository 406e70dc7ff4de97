// The keys of a type that need or exclude each other.
#include "io/case/validate_types.hpp"

#include <algorithm>

#include "io/case/case_file.hpp"
#include "io/case/walker.hpp"

namespace seston {
namespace {

using schema::dotted;

struct TypeChecker {
  const Case& settings;
  const ParticleType& type;
  std::string path = dotted("types", type.name);

  void refuse(bool is_wrong, std::string_view key, std::string_view problem) const {
    if (is_wrong) throw settings.error(dotted(path, key), problem);
  }

  /// The tables that make particles of this type: spheres, or the others.
  bool is_used_by(bool spheres) const {
    return std::ranges::any_of(settings.particles, [&](const ParticleSource& source) {
      return std::holds_alternative<SphereSource>(source.kind) == spheres &&
             may_have_type(source, type.name);
    });
  }

  void check() const {
    const bool is_in_spheres = is_used_by(true);
    if (!type.friction && !type.radius && (!is_in_spheres || is_used_by(false))) {
      throw schema::either_error(settings, path, "friction", "radius", false);
    }
    schema::check_range(settings, dotted(path, "radius"), type.radius, schema::positive);
    refuse(type.radius && !settings.fluid, "radius",
           "a hydrodynamic radius needs a [fluid]; without one, give friction");

    constexpr std::string_view in_spheres = "does not go with the beads of spheres; remove it";
    refuse(is_in_spheres && type.fixed, "fixed", in_spheres);
    refuse(is_in_spheres && type.thrust != 0, "thrust", in_spheres);

    constexpr std::string_view is_fixed = "a fixed type does not move; remove this, or fixed";
    refuse(type.fixed && type.force != Double3{}, "force", is_fixed);
    refuse(type.fixed && type.trap_stiffness, "trap_stiffness", is_fixed);
    refuse(type.fixed && type.oscillating_force != Double3{}, "oscillating_force", is_fixed);
    refuse(type.fixed && type.thrust != 0, "thrust", is_fixed);

    refuse(type.oscillating_force != Double3{} && !type.oscillation_period, "oscillating_force",
           "needs oscillation_period");
    refuse(settings.fluid && type.thrust != 0 && type.dipole_length == 0, "thrust",
           "in a fluid this needs a dipole_length: above 0 for a pusher, below 0 for a puller");
    if (type.trap_stiffness) return;
    refuse(type.trap_center != Double3{}, "trap_center", "needs trap_stiffness");
    refuse(type.trap_velocity != Double3{}, "trap_velocity", "needs trap_stiffness");
  }
};

}  // namespace

bool may_have_type(const ParticleSource& source, const std::string& type) {
  return std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.type; }) {
          return kind.type == type;
        } else {
          return type.find_first_not_of("0123456789") == std::string::npos;
        }
      },
      source.kind);
}

bool has_rigid_molecules(const ParticleSource& source) {
  const auto* file = std::get_if<LammpsSource>(&source.kind);
  return file != nullptr && file->rigid;
}

void validate_types(const Case& settings) {
  for (const ParticleType& type : settings.types) TypeChecker{settings, type}.check();
}

}  // namespace seston
