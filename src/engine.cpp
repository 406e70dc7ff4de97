#include "src/engine.hpp"

#include <cmath>

#include "decomposition/communicator.hpp"
#include "kernels/particles/random_kick.hpp"
#include "src/engine/fluid_transfer.hpp"
#include "src/engine/parts.hpp"
#include "src/engine/validation.hpp"
#include "src/geometry/survey.hpp"

namespace seston {

namespace {

Model with_solids(const ResolvedCase& resolved, const Communicator& ranks) {
  Model model = make_model(resolved);
  if (has_walls(resolved.settings))
    ranks.collectively(
        [&] { model.solids = std::make_shared<Solids>(resolved.settings, model.units); });
  return model;
}

/// Adds a step's sums to those of the last few, and drops the oldest.
void remember(const std::vector<double>& sums, std::vector<double>& history) {
  std::ranges::copy(sums, std::shift_left(history.begin(), history.end(), std::ssize(sums)));
}

}  // namespace

Engine::Parts::Parts(Model given, const Placement& placement, const Communicator& communicator)
    : model(std::move(given)),
      ranks(communicator.duplicate()),
      binding(bind_device(ranks, placement)),
      plan(make_plan(model, ranks.size(), placement, binding.device->is_gpu())),
      routes(plan.grid, ranks.rank(), *binding.device),
      domain{ranks, plan.grid, routes, *binding.device, binding.is_staged},
      error_monitor(model, domain),
      moved(binding.device->make_event(false)) {
  ranks.collectively([&] {
    check_memory(model, plan, {binding.memory_share, binding.memory_source});
  });
  if (model.solids) walls.emplace(model, domain);
  if (model.fluid) fluid.emplace(model, plan, domain, present());
  if (!fluid) return;
  if (walls) walls->fit_to(*fluid->walls());
  fluid_sums.emplace(model, domain, *fluid);
  if (model.is_driven) monitor.emplace(model, domain, *fluid);
}

Engine::Engine(const ResolvedCase& resolved, const Placement& placement,
               const Communicator& communicator)
    : Engine(with_solids(resolved, communicator), placement, communicator) {
  if (parts_->fluid && parts_->walls)
    check_tallies(resolved.settings, *model().solids,
                  sum_tallies(parts_->fluid->walls()->tallies(), communicator));
}

Engine::Engine(const Model& model, const Placement& placement, const Communicator& communicator)
    : parts_(std::make_unique<Parts>(model, placement, communicator)) {}

Engine::~Engine() = default;

void Engine::draw_fluid(const LocalSnapshot& present) {
  if (!parts_->fluid) return;
  std::array<ExactSum, 3> momentum{};
  const auto add = [&](const Double3& p) { add_each(momentum, std::array{p.x, p.y, p.z}); };
  for (const ParticleState& particle : present.particles) {
    const TypeParams& type = model().types[particle.type];
    if (type.inverse_mass > 0) add(particle.velocity * type.mass);
  }
  for (const BodyState& body : present.bodies)
    if (parts_->ranks.rank() == 0) add(body.velocity * body.mass);
  parts_->fluid->draw(parts_->present(), -vector_at(parts_->ranks.sum(momentum), 0));
}

void Engine::load_fluid(const FluidSlab& slab, const Units& stored) {
  // Thermal fluctuations and viscous stress both scale as the velocity does.
  load_slab(parts_->fluid->nodes(), slab, stored.velocity() / units().velocity());
}

void Engine::start(LocalSnapshot share, const Clock& clock) {
  Parts& parts = *parts_;
  parts.clock = clock;
  parts.lees_edwards = LeesEdwards(model(), clock.first_offset);
  parts.lees_edwards.recentre(clock.step);
  if (parts.fluid) {
    const bool is_new_stage = clock.step == 0 && clock.noise_offset > 0 && clock.wall_loads.empty();
    if (is_new_stage && parts.monitor) parts.monitor->adopt_flow(parts.present());
    if (is_new_stage && parts.walls && model().kT == 0)
      parts.fluid->average_over_step(parts.present());
    parts.fluid->start(parts.present());
    if (clock.is_stabilized) parts.fluid->stabilize(parts.present());
    parts.clock.is_stabilized = parts.fluid->is_stabilized();
  }
  if (parts.walls && clock.wall_loads.empty()) {
    parts.clock.wall_loads.resize(model().force_average_steps() * ForceSum::term_count *
                                  model().solids->walls().size());
  }
  if (parts.model.particle_count == 0) return;

  validate_particles(share.particles, model(), parts.ranks);
  const std::vector<BodyState> bodies = std::exchange(share.bodies, {});
  const double arm = bodies.empty() ? 0 : longest_arm(share.particles, parts.ranks);
  parts.particles.emplace(model(), parts.plan, parts.domain, std::move(share));
  parts.fields.emplace(model(), parts.plan, parts.domain, *parts.particles);
  // A checkpoint of 0.1.0 has no such loads, so they are unknown until the fluid has stepped twice.
  parts.clock.anchor_loads.resize(model().force_average_steps() * 3 * model().anchors.size(),
                                  clock.step == 0 ? 0 : NAN);
  if (!bodies.empty()) {
    parts.bodies.emplace(model(), parts.domain, *parts.particles, *parts.fields, bodies, arm);
    parts.clock.rigid_virial.resize(model().force_average_steps() * RigidVirial::term_count);
  }
  if (parts.fluid) {
    parts.coupling.emplace(model(), parts.plan, parts.domain, *parts.fluid, *parts.particles,
                           *parts.fields, parts.bodies ? &*parts.bodies : nullptr);
  }
  observe();  // finds overlaps and broken bonds
  if (clock.step % model().substeps() != 0 && !clock.holds_velocities) parts.hold_velocities();
  if (parts.coupling && clock.coupling_iterations == 0)
    parts.clock.coupling_iterations = parts.coupling->count_iterations(parts.present());
}

void Engine::advance(std::int64_t steps) {
  Parts& parts = *parts_;
  const bool has_anchors = !parts.clock.anchor_loads.empty();
  const bool has_drift = model().has_drifting_particles();
  for (std::int64_t left = steps; left > 0; --left) {
    const bool sums_forces =
        (parts.walls || parts.bodies || has_anchors) && left <= model().force_average_steps();
    if (parts.particles && left < model().substeps() && step() % model().substeps() == 0)
      parts.hold_velocities();
    parts.take_step(sums_forces, has_drift && left <= model().substeps());
    if (!sums_forces) continue;
    parts.synchronize();
    if (parts.walls) remember(parts.walls->loads(), parts.clock.wall_loads);
    if (parts.bodies) remember(parts.bodies->virial(), parts.clock.rigid_virial);
    if (has_anchors) remember(parts.fields->anchors().loads(), parts.clock.anchor_loads);
  }
  parts.synchronize();
}

const Engine::Clock& Engine::clock() const { return parts_->clock; }
LeesEdwardsOffset Engine::slide() const { return parts_->lees_edwards.at(step()); }
const Model& Engine::model() const { return parts_->model; }
const Units& Engine::units() const { return parts_->model.units; }
std::string Engine::placement_report() const { return parts_->binding.report; }
Device& Engine::device() const { return parts_->domain.device; }

double Engine::kick_overlapping(double limit) {
  Parts& parts = *parts_;
  parts.update_lists();
  const Buffer<Index> strongest(device(), std::vector<Index>{0});
  for_each(
      device(), parts.particles->store().own_count(),
      KickOverlapping{parts.particles->motion(parts.present()), float(limit), strongest.data()});
  return parts.ranks.max(double{bit_cast<float>(strongest.download_one())});
}

Region Engine::fluid_region() const {
  return parts_->fluid ? parts_->fluid->lattice().block : Region{};
}

FluidFrame Engine::fluid_frame(const Region& part) {
  return part.volume() == 0
             ? FluidFrame{part}
             : read_frame(parts_->fluid->nodes(), parts_->fluid->link_masks(), part, model());
}

void Engine::save_fluid(const Region& part, FluidSlab& slab) {
  save_slab(parts_->fluid->nodes(), part, slab);
}

Engine::Traffic Engine::traffic() const {
  return {parts_->fluid ? parts_->fluid->halo_bytes() : 0,
          parts_->particles ? parts_->particles->ghost_bytes() : 0, parts_->rebuilds};
}

}  // namespace seston
