#include "src/config/summary.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/case/schema.hpp"
#include "kernels/fluid/moments.hpp"
#include "src/config/collision_choice.hpp"
#include "src/config/coupling_iterations.hpp"
#include "src/config/flow_estimate.hpp"
#include "src/config/lattice_radius.hpp"
#include "src/config/notes.hpp"
#include "src/config/plan.hpp"
#include "src/config/spheres.hpp"
#include "src/config/stability.hpp"
#include "src/config/swimmers.hpp"

namespace seston {
namespace {

template <class... Values>
void add_line(std::string& text, std::string_view label, fmt::format_string<Values...> format,
              Values&&... values) {
  text += fmt::format("{:<11}{}\n", label, fmt::format(format, std::forward<Values>(values)...));
}

void describe_fluid(std::string& text, const Case& settings, const Model& model) {
  const FluidModel& fluid = *model.fluid;
  const std::string precision =
      schema::words_for(fluid.precision)[static_cast<int>(fluid.precision)];
  add_line(text, "fluid", "{} x {} x {} nodes, spacing {:.6g}, {} precision", fluid.cells.x,
           fluid.cells.y, fluid.cells.z, model.units.length, precision);
  const CollisionChoice choice = choose_collision(settings);
  const bool is_choice = fluid.viscosities.is_trt == (choice.kind == CollisionKind::trt);
  add_line(text, "", "{} collision, {}",
           fluid.viscosities.is_trt ? "two-relaxation-time" : "regularized",
           is_choice ? "since " + choice.reason : "as the case asks");
  if (fluid.viscosities.is_trt && fluid.viscosities.lambda != exact_lambda)
    add_line(text, "", "Lambda is {:.3g}, not 3/16", fluid.viscosities.lambda);
  if (fluid.starts_stabilized)
    add_line(text, "",
             "it is stabilized, which is slower, since the plain one would be hot or unstable");
  add_line(text, "", "lattice units: length {:.6g}, time {:.6g}, mass {:.6g}", model.units.length,
           model.units.time, model.units.mass);
  add_line(
      text, "",
      "in these: viscosity {:.4g} (tau {:.4g}), bulk viscosity {:.4g}, kT {:.4g}, force {:.4g}",
      fluid.viscosities.shear, 3 * fluid.viscosities.shear + 0.5, fluid.viscosities.bulk, model.kT,
      std::sqrt(squared(fluid.force)));
  add_line(text, "", "speed of sound {:.6g}, thermal Mach number {:.3g}",
           std::sqrt(sound_speed_squared) * model.units.velocity(),
           std::sqrt(model.kT / sound_speed_squared));
  const auto [speed, length] = expected_flow(settings);
  if (speed == 0 && model.is_driven)
    add_line(text, "flow", "its speed cannot be estimated, since no wall holds it back");
  if (speed == 0) return;
  const double viscosity = settings.fluid->kinematic_viscosity;
  add_line(text, "flow",
           "expected peak speed {:.3g}, Mach number {:.2g}, Reynolds number {:.2g} over a length "
           "of {:.3g}",
           speed, speed / (std::sqrt(sound_speed_squared) * model.units.velocity()),
           speed * length / viscosity, length);
}

void describe_particles(std::string& text, const ResolvedCase& resolved, const Model& model) {
  const Case& settings = resolved.settings;
  const std::string medium =
      model.fluid ? fmt::format("{}-point stencil, {:.3g} a node", model.fluid->stencil,
                                double(model.particle_count) / double(product(model.fluid->cells)))
                  : "Langevin dynamics";
  add_line(text, "particles", "{} with {} bonds, {}", model.particle_count, model.bond_count,
           medium);

  const double limit = model.fluid ? lattice_radius(settings) : 0;
  for (std::size_t k = 0; k < model.types.size(); ++k) {
    const ParticleType& type = settings.types[k];
    std::string radius;
    if (model.fluid && *type.friction > 0)
      radius = fmt::format(", hydrodynamic radius {:.4g}",
                           hydrodynamic_radius(*settings.fluid, *type.friction, limit));
    if (spheres_of(settings, type) != nullptr) {
      add_line(text, "", "type {}: the beads of spheres", type.name);
    } else {
      add_line(text, "", "type {}: mass {:.6g}, friction {:.6g} (friction dt / mass {:.3g}){}",
               type.name, *type.mass, *type.friction,
               model.types[k].friction * model.types[k].inverse_mass, radius);
    }
    if (type.thrust != 0)
      add_line(text, "", "  swims, with a rotational diffusion of {:.4g}",
               *type.rotational_diffusion + fluid_rotational_diffusion(settings));
    if (type.wall_distance && type.wall_epsilon)
      add_line(text, "", "  wall distance {:.4g}, wall epsilon {:.4g}", *type.wall_distance,
               *type.wall_epsilon);
  }
  for (const ParticleSource& source : settings.particles) {
    const auto* spheres = std::get_if<SphereSource>(&source.kind);
    if (spheres == nullptr) continue;
    add_line(text, "",
             "{}: {} spheres of radius {:.6g} and mass {:.6g}, each {} beads of friction {:.4g} at "
             "{:.6g}",
             source.name, sphere_count(*spheres), spheres->radius, *spheres->mass, *spheres->beads,
             *spheres->friction, *spheres->shell_radius);
  }
  if (const auto [frequency, key] = fastest_vibration(resolved, model); frequency > 0)
    add_line(text, "", "fastest vibration: {:.3g} radians a step, of [{}]", frequency, key);
}

}  // namespace

std::string summarize(const ResolvedCase& resolved, int rank_count, const Placement& placement,
                      std::optional<int> iterations) {
  const Model model = make_model(resolved);
  const Plan plan = make_plan(model, rank_count, placement, placement.device != DeviceChoice::cpu);
  const Case& settings = resolved.settings;

  std::string text;
  std::string closed;
  for (int a = 0; a < 3; ++a) closed += model.periodic[a] ? "" : std::string{' ', "xyz"[a]};
  add_line(text, "box", "{:.8g} x {:.8g} x {:.8g}, {}", model.case_box.x, model.case_box.y,
           model.case_box.z, closed.empty() ? "periodic" : "closed along" + closed);
  add_line(text, "run", "{} steps of {:.6g}, kT {:.6g}, seed {}", settings.run.steps,
           settings.run.dt, settings.run.kT, settings.run.seed);
  if (settings.shear)
    add_line(text, "shear", "rate {:.6g}, so the top of the box moves at {:.6g}",
             settings.shear->rate, settings.shear->rate * model.case_box.y / 2);
  if (model.fluid) describe_fluid(text, settings, model);
  if (model.particle_count > 0) describe_particles(text, resolved, model);
  if (model.is_coupled()) {
    const int count = iterations.value_or(iterations_if_uniform(model));
    add_line(text, "coupling", "{} iteration{} of the friction in each step of the fluid, {}",
             count, count == 1 ? "" : "s",
             iterations ? "as the particles stand" : "if the particles are spread evenly");
  }

  const Int3 shape = plan.grid.shape();
  const Double3 block = model.case_box * plan.grid.largest_block().as<double>();
  const Int3 cells = plan.grid.cells();
  add_line(text, "ranks", "{} as {} x {} x {}, blocks of up to {:.4g} x {:.4g} x {:.4g}",
           rank_count, shape.x, shape.y, shape.z, block.x / cells.x, block.y / cells.y,
           block.z / cells.z);
  add_line(text, "memory", "about {:.3g} GB a rank", bytes_per_rank(model, plan) / 1e9);
  for (const std::string& note : resolved.notes) add_line(text, "note", "{}", note);
  for (const std::string& note : case_notes(resolved)) add_line(text, "note", "{}", note);
  return text;
}

}  // namespace seston
