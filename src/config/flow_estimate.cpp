#include "src/config/flow_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/config/fluid_limits.hpp"
#include "src/config/resolve.hpp"

namespace seston {
namespace {

using std::numbers::pi;

double norm(const Double3& v) { return std::sqrt(dot(v, v)); }

void keep_faster(FlowEstimate& flow, double speed, double length) {
  if (speed > flow.speed) flow = {speed, length};
}

/// The radius of a round solid, or else half of the box's longest edge.
double radius_of(const SolidSettings& solid, const Double3& box) {
  return std::visit(
      [&](const auto& shape) {
        if constexpr (requires { shape.radius; }) return shape.radius;
        return std::max({box.x, box.y, box.z}) / 2;
      },
      solid.shape);
}

/// What a flow passes through or around.
struct Passage {
  double gap = INFINITY;  ///< The width of the slit in which a force would drive as fast a flow.
  double size = 0;        ///< Its width or diameter.
  double peak = 1.5;      ///< The highest speed over the mean.
};

Passage passage_of(const SolidSettings& solid, const Double3& box) {
  const double radius = radius_of(solid, box);
  const double sphere_volume = 4 * pi / 3 * std::pow(radius, 3);
  if (const auto* pack = std::get_if<SpheresShape>(&solid.shape);
      pack != nullptr && !solid.invert) {
    // Twice the pores' volume over their surface, for spheres that overlap at random.
    const double overlapping = pack->centers
                                   ? double(pack->centers->size()) * sphere_volume / volume_of(box)
                                   : -std::log(*pack->porosity);
    return {2 * radius / (3 * overlapping), 2 * radius};
  }
  if (solid.invert && std::holds_alternative<CylinderShape>(solid.shape))
    return {std::numbers::sqrt2 * radius, 2 * radius, 2};
  if (!solid.invert && std::holds_alternative<SphereShape>(solid.shape))
    return {std::sqrt(8 * volume_of(box) / (6 * pi * radius)), 2 * radius};
  return {std::cbrt(volume_of(box)), std::min(2 * radius, std::cbrt(volume_of(box)))};
}

/// For a flow along an axis, or with -1 along any. Its gap is infinite if no wall holds the flow
/// back.
Passage narrowest_passage(const Case& settings, int along) {
  const Double3& box = *settings.box.size;
  std::vector<Passage> passages{{.size = std::cbrt(volume_of(box)), .peak = 1}};
  for (int a = 0; a < 3; ++a)
    if (a != along && !settings.box.periodic[a]) passages.push_back({box[a], box[a]});
  for (const SolidSettings& solid : settings.solids) passages.push_back(passage_of(solid, box));
  return std::ranges::min(passages, {}, &Passage::gap);
}

/// The force density along an axis, with the gradient of the pressures at its ends. It is zero if
/// the fluid cannot move that way.
double drive_along(const Case& settings, int axis) {
  double drive = settings.fluid->force_density[axis];
  int outlets = 0;
  for (const FaceSettings& face : settings.faces) {
    if (face.name.front() != "xyz"[axis] || !face.pressure) continue;
    drive += (face.name.ends_with("low") ? 1 : -1) * *face.pressure / (*settings.box.size)[axis];
    ++outlets;
  }
  return settings.box.periodic[axis] || outlets == 2 ? std::abs(drive) : 0;
}

}  // namespace

FlowEstimate prescribed_flow(const Case& settings) {
  const Double3& box = *settings.box.size;
  const double gap = narrowest_passage(settings, -1).size;
  FlowEstimate flow{norm(settings.fluid->initial_velocity), gap};
  for (const FaceSettings& face : settings.faces)
    keep_faster(flow, norm(face.velocity.value_or(Double3{})), gap);
  for (const SolidSettings& solid : settings.solids)
    keep_faster(flow, norm(solid.velocity) + norm(solid.angular_velocity) * radius_of(solid, box),
                gap);
  if (settings.shear) flow = {flow.speed + std::abs(settings.shear->rate) * box.y / 2, box.y / 2};
  return flow;
}

FlowEstimate expected_flow(const Case& settings) {
  FlowEstimate flow = prescribed_flow(settings);
  const double viscosity = settings.fluid->density * settings.fluid->kinematic_viscosity;
  for (int a = 0; a < 3; ++a) {
    const auto [gap, size, peak] = narrowest_passage(settings, a);
    if (std::isfinite(gap))
      keep_faster(flow, drive_along(settings, a) * gap * gap / (8 * viscosity), size);
    for (const FaceSettings& face : settings.faces)
      if (face.name.front() == "xyz"[a])
        keep_faster(flow, peak * std::abs(face.velocity.value_or(Double3{})[a]), size);
  }
  for (const ParticleType& type : settings.types) {
    double radius = lattice_units(settings).length;
    double force = norm(type.force) + norm(type.oscillating_force) + std::abs(type.thrust);
    for (const ParticleSource& source : settings.particles) {
      const auto* spheres = std::get_if<SphereSource>(&source.kind);
      if (spheres == nullptr || spheres->type != type.name) continue;
      radius = spheres->radius;
      // A torque moves the surface at torque / (8 pi viscosity radius^2).
      force += norm(spheres->force) + 0.75 * norm(spheres->torque) / radius;
    }
    keep_faster(flow, std::max(force / (6 * pi * viscosity * radius), norm(type.trap_velocity)),
                2 * radius);
  }
  return flow;
}

double channel_resistance(const Case& settings, int axis) {
  const auto is_pipe = [](const SolidSettings& solid) {
    return solid.invert && std::holds_alternative<CylinderShape>(solid.shape);
  };
  const auto [gap, size, peak] = narrowest_passage(settings, axis);
  if (settings.box.periodic[axis] || drive_along(settings, axis) == 0 || !std::isfinite(gap) ||
      !std::ranges::all_of(settings.solids, is_pipe))
    return INFINITY;
  const double viscosity = settings.fluid->density * settings.fluid->kinematic_viscosity;
  return 8 * peak * viscosity * (*settings.box.size)[axis] / (gap * gap);
}

bool is_driven(const Case& settings) {
  const Double3 none{};
  const auto is_pushed = [&](const ParticleType& type) {
    return type.force != none || type.oscillating_force != none || type.trap_velocity != none ||
           type.thrust != 0;
  };
  const auto has_force = [&](const ParticleSource& source) {
    const auto* spheres = std::get_if<SphereSource>(&source.kind);
    return spheres != nullptr && (spheres->force != none || spheres->torque != none);
  };
  const auto moves = [&](const SolidSettings& solid) {
    return solid.velocity != none || solid.angular_velocity != none;
  };
  const auto lets_flow = [&](const FaceSettings& face) {
    return face.velocity.value_or(none) != none || face.pressure.value_or(0) != 0;
  };
  const auto& fluid = settings.fluid;
  return settings.shear || std::ranges::any_of(settings.types, is_pushed) ||
         std::ranges::any_of(settings.particles, has_force) ||
         (fluid && (fluid->force_density != none || fluid->initial_velocity != none ||
                    std::ranges::any_of(settings.solids, moves) ||
                    std::ranges::any_of(settings.faces, lets_flow)));
}

bool has_uniform_flow(Case settings) {
  if (!has_walls(settings)) settings.fluid->initial_velocity = {};
  return !is_driven(settings);
}

}  // namespace seston
