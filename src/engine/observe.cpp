// An engine's totals, in the case's units.
#include "kernels/particles/totals.hpp"
#include "src/engine/engine.hpp"

namespace seston {
namespace {

void observe_particles(Engine& engine, Observables& seen) {
  const Model& model = engine.model;
  const Units& unit = model.units;
  engine.update_lists();
  const Step present = engine.present();

  using Free = ParticleTotals;
  const auto free =
      engine.ranks.sum(sum_each(engine.domain.device, engine.particles->store().own_count(),
                                Free{engine.particles->motion(present)}));
  const auto fields = engine.fields->totals(present);
  const Double3 rigid = engine.bodies ? engine.bodies->momentum(present) : Double3{};
  engine.synchronize();

  if (const ThermalMotion& thermal = engine.thermal_motion(); thermal.freedoms > 0)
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

/// The mean over two fluid steps cancels the staggered momentum, whose sign alternates.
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

/// The mean force on each fixed or trapped type over two fluid steps.
std::vector<AnchorLoad> mean_anchor_loads(const Model& model, const std::vector<double>& impulses) {
  std::vector<AnchorLoad> loads;
  for (const Anchor& anchor : model.anchors) loads.push_back({anchor.name});
  for (std::size_t k = 0; k < impulses.size(); k += 3)
    loads[k / 3 % loads.size()].force += vector_at(impulses, k) * (model.units.force() / 2);
  return loads;
}

/// The fluid's velocity counts half of the particles' impulse, as it does half of the body force.
/// The nodes hold all of that impulse from the friction until the fluid's step, and else none.
Double3 flow_by_friction(const Model& model, const Clock& clock) {
  if (clock.friction_impulse.empty()) return {};
  const bool is_held = model.steps_since_friction(clock.step) < clock.step % model.substeps();
  return vector_at(clock.friction_impulse, 0) *
         ((is_held ? -0.5 : 0.5) / double(product(model.fluid->cells)));
}

}  // namespace

Observables Engine::observe() {
  const Units& unit = model.units;
  Observables seen{.step = clock.step, .time = double(clock.step) * model.case_dt};
  if (fluid) {
    const FluidSums::Totals totals = fluid_sums->totals(coming_fluid_step());
    seen.fluid_kT = totals.kT * unit.energy();
    seen.mass = totals.mass * unit.mass;
    seen.momentum = totals.momentum * unit.momentum();
    seen.flow = (totals.velocity + flow_by_friction(model, clock)) * unit.velocity();
  }
  if (particles) observe_particles(*this, seen);
  if (walls) seen.walls = mean_loads(model, clock.wall_loads);
  seen.anchors = mean_anchor_loads(model, clock.anchor_loads);
  return seen;
}

}  // namespace seston
