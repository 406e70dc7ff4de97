#include "src/run/changed_physics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/config/collision_choice.hpp"

namespace seston {
namespace {

/// Whether the run has another collision than the same case would get today.
bool keeps_old_collision(const Case& settings, const Case& given) {
  if (!given.fluid || given.fluid->trt_lambda ||
      given.fluid->collision == CollisionKind::regularized)
    return false;
  const double today = given.fluid->collision ? exact_lambda : choose_collision(settings).lambda;
  const Viscosities kept = LatticeFluid(settings).viscosities;
  return std::abs(3 * kept.shear * kept.odd_time() - today) > 0.01 * today;
}

}  // namespace

std::string changed_physics(const ResolvedCase& resolved, const Case& given, const Model& model) {
  const Case& settings = resolved.settings;
  std::string changed;
  std::string kept;
  const auto add = [](std::string& list, bool applies, std::string_view what) {
    if (applies) list += fmt::format("  - {}\n", what);
  };
  const auto is_table = [](const PairSettings& pair) {
    return std::holds_alternative<TableSettings>(pair.potential);
  };
  const auto is_outlet = [](const FaceSettings& face) { return face.pressure.has_value(); };
  const bool has_fluid = model.fluid.has_value();

  add(changed, has_fluid,
      "the fluid's staggered momentum is removed, and its rounding has no bias");
  add(changed, model.is_coupled() && model.substeps() > 1,
      "friction acts once in each step of the fluid, which changes mobilities");
  add(changed, model.is_coupled() && model.is_driven,
      "crowded particles and swimmers may take more iterations of the friction");
  add(changed, std::ranges::any_of(settings.faces, is_outlet),
      "outlets keep the temperature, and the flow leaves them at right angles");
  add(changed, has_fluid && settings.shear,
      "the fluid's Lees-Edwards offset is rounded to the nearest cell");
  add(changed, has_fluid && model.fluid->starts_stabilized, "the collision is stabilized");
  add(changed, std::ranges::any_of(settings.pairs, is_table),
      "tabulated pairs are interpolated locally");
  add(changed, model.is_driven,
      "temperatures and pressures leave out the local flow and the drift");
  add(changed, model.is_coupled() && model.has_drifting_particles(),
      "the flow counts half of the impulse of held or pulled particles");
  add(changed, has_fluid && model.solids && model.kT > 0,
      "the forces on walls leave out the fluid's thermal pressure");
  add(changed, has_fluid && model.kT > 0 && (settings.output.pressure || settings.shear),
      "the fluid's stress includes the collision's noise");

  add(kept, keeps_old_collision(settings, given),
      "its collision and trt_lambda, with which flows and mobilities depend on dt");

  add(kept, model.solids && model.particle_count > 0, "its wall_distance and wall_epsilon");
  add(kept, has_fluid && model.kT > 0 && !model.swimmers.empty(),
      "a rotational diffusion to which the fluid's vorticity adds");

  if (changed.empty() && kept.empty()) return {};
  std::string text = "Warning: Seston 0.1.0 began this run. CHANGELOG.md has the upgrade steps.\n";
  if (!changed.empty()) text += "From here on:\n" + changed;
  if (!kept.empty())
    text += "It keeps these old defaults, which a new stage (--from) replaces:\n" + kept;
  text.pop_back();
  return text;
}

}  // namespace seston
