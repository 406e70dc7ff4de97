// An engine's totals, in the case's units.
#include "kernels/particles/totals.hpp"
#include "src/engine/parts.hpp"

namespace seston {
namespace {

void observe_particles(Engine::Parts& parts, Observables& seen) {
  const Model& model = parts.model;
  const Units& unit = model.units;
  parts.update_lists();
  const Step present = parts.present();

  using Free = ParticleTotals;
  const auto free =
      parts.ranks.sum(sum_each(parts.domain.device, parts.particles->store().own_count(),
                               Free{parts.particles->motion(present)}));
  const auto fields = parts.fields->totals(present);
  const Double3 rigid = parts.bodies ? parts.bodies->momentum(present) : Double3{};
  parts.synchronize();

  if (const ThermalMotion& thermal = parts.thermal_motion(); thermal.freedoms > 0)
    seen.particle_kT = thermal.twice_energy * unit.energy() / thermal.freedoms;
  seen.momentum += vector_at(fields, 0) * unit.momentum();
  seen.momentum += (vector_at(free, Free::momentum) + rigid) * unit.momentum();
  seen.pair_energy = free[Free::pair_energy] * unit.energy();
  seen.bond_energy = free[Free::bond_energy] * unit.energy();

  const auto energy = [&](ExternalForceTerms::Energy kind) {
    return fields[3 + kind] * unit.energy();
  };
  const auto is_trap = [](const TrapParams& rule) { return rule.stiffness != Double3{}; };
  seen.pair_energy += energy(ExternalForceTerms::contact_energy);
  seen.wall_energy = energy(ExternalForceTerms::wall_energy);
  if (!model.angular[angle_kind].empty())
    seen.angle_energy = energy(ExternalForceTerms::angle_energy);
  if (!model.angular[dihedral_kind].empty())
    seen.dihedral_energy = energy(ExternalForceTerms::dihedral_energy);
  if (std::ranges::any_of(model.drives, is_trap))
    seen.trap_energy = energy(ExternalForceTerms::trap_energy);
}

/// The mean of two of the fluid's steps leaves out the checkerboard of momentum that bounces
/// between walls.
std::vector<WallLoad> mean_loads(const Model& model, const std::vector<double>& impulses) {
  std::vector<WallLoad> loads;
  for (const Wall& wall : model.solids->walls()) loads.push_back({wall.name});
  for (std::size_t k = 0; k < impulses.size(); k += ForceSum::term_count) {
    WallLoad& load = loads[k / ForceSum::term_count % loads.size()];
    load.force += vector_at(impulses, k) / 2;
    load.torque += vector_at(impulses, k + 3) / 2;
  }
  for (WallLoad& load : loads) {
    load.force = load.force * model.units.force();
    load.torque = load.torque * model.units.energy();
  }
  return loads;
}

/// Over the same steps.
std::vector<AnchorLoad> mean_anchor_loads(const Model& model, const std::vector<double>& impulses) {
  std::vector<AnchorLoad> loads;
  for (const Anchor& anchor : model.anchors) loads.push_back({anchor.name});
  for (std::size_t k = 0; k < impulses.size(); k += 3)
    loads[k / 3 % loads.size()].force += vector_at(impulses, k) * (model.units.force() / 2);
  return loads;
}

/// The fluid's velocity counts half of the particles' impulse, as it does half of the body force.
/// The nodes hold all of that impulse from the friction until the fluid's step, and else none.
Double3 flow_by_friction(const Model& model, const Engine::Clock& clock) {
  if (clock.friction_impulse.empty()) return {};
  const bool is_held = model.steps_since_friction(clock.step) < clock.step % model.substeps();
  return vector_at(clock.friction_impulse, 0) *
         ((is_held ? -0.5 : 0.5) / double(product(model.fluid->cells)));
}

}  // namespace

Observables Engine::observe() {
  Parts& parts = *parts_;
  const Units& unit = units();
  Observables seen{.step = step(), .time = double(step()) * model().case_dt};
  if (parts.fluid) {
    const FluidSums::Totals totals = parts.fluid_sums->totals(parts.coming_fluid_step());
    seen.fluid_kT = totals.kT * unit.energy();
    seen.mass = totals.mass * unit.mass;
    seen.momentum = totals.momentum * unit.momentum();
    seen.flow = (totals.velocity + flow_by_friction(model(), parts.clock)) * unit.velocity();
  }
  if (parts.particles) observe_particles(parts, seen);
  if (parts.walls) seen.walls = mean_loads(model(), parts.clock.wall_loads);
  seen.anchors = mean_anchor_loads(model(), parts.clock.anchor_loads);
  return seen;
}

}  // namespace seston
