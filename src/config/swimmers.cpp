#include "src/config/swimmers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "src/config/fluid_limits.hpp"
#include "src/config/lattice_radius.hpp"
#include "src/config/potentials.hpp"

namespace seston {
namespace {

/// That of a sphere of the swimmer's size. Without a fluid, its pair tells that size.
double default_diffusion(const Case& settings, const ParticleType& type) {
  if (settings.run.kT == 0 || *type.friction == 0) return 0;
  if (const auto& fluid = settings.fluid) {
    const double radius = hydrodynamic_radius(*fluid, *type.friction, lattice_radius(settings));
    return settings.run.kT / (8 * std::numbers::pi * fluid->density * fluid->kinematic_viscosity *
                              std::pow(radius, 3));
  }
  const PairSettings* const pair = pair_between(settings, type.name, type.name);
  if (pair == nullptr) return 0;
  return 3 * settings.run.kT /
         (*type.friction * std::pow(extent_of(*pair, settings.run.kT).contact, 2));
}

}  // namespace

// By the fluctuation-dissipation theorem it is kT times the rotational mobility.
double fluid_rotational_diffusion(const Case& settings) {
  if (!settings.fluid || settings.run.kT == 0) return 0;
  SESTON_ASSERT(is_fluid_resolved(settings));
  const LatticeFluid fluid(settings);
  return fluid.kT *
         LatticeRadius(fluid.viscosities, settings.fluid->stencil).rotational_mobility() /
         lattice_units(settings).time;
}

void resolve_swimmers(ResolvedCase& resolved) {
  Case& settings = resolved.settings;
  std::optional<double> of_fluid;
  for (ParticleType& type : settings.types) {
    if (type.thrust == 0) continue;
    SESTON_ASSERT(type.friction);
    if (!of_fluid) of_fluid = fluid_rotational_diffusion(settings);
    const double wanted =
        type.rotational_diffusion ? *type.rotational_diffusion : default_diffusion(settings, type);
    if (wanted > 0 && wanted < *of_fluid) {
      throw settings.error(
          "types." + type.name + ".rotational_diffusion",
          fmt::format(
              "{:.4g} is out of reach: the fluid's thermal vorticity alone turns a swimmer "
              "with {:.4g}. Give more than that, or 0 for the fluid's alone; or use a larger "
              "spacing or viscosity, or a lower kT",
              wanted, *of_fluid));
    }
    type.rotational_diffusion = std::max(wanted - *of_fluid, 0.0);
  }
}

}  // namespace seston
