#include "src/engine/engine.hpp"

#include <cmath>

#include "decomposition/communicator.hpp"
#include "kernels/particles/random_kick.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/fluid_transfer.hpp"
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

}  // namespace

Engine::Engine(Model given, const Binding& bound)
    : model(std::move(given)),
      binding(bound),
      ranks(binding.ranks.duplicate()),
      plan(make_plan(model, ranks.size(), binding.placement, binding.device->is_gpu())),
      routes(plan.grid, ranks.rank(), *binding.device),
      domain{.ranks = ranks,
             .grid = plan.grid,
             .routes = routes,
             .device = *binding.device,
             .is_staged = binding.is_staged},
      error_monitor(model, domain),
      moved(binding.device->make_event(false)) {
  const std::size_t in_use = std::min(domain.device.usage.bytes, binding.memory_share);
  ranks.collectively([&] {
    check_memory(model, plan, {binding.memory_share - in_use, binding.memory_source});
  });
  if (model.solids) walls.emplace(model, domain);
  if (model.fluid) fluid.emplace(model, plan, domain, present());
  if (!fluid) return;
  if (walls) walls->fit_to(*fluid->walls());
  fluid_sums.emplace(model, domain, *fluid);
  if (model.is_driven) monitor.emplace(model, domain, *fluid);
}

Engine::Engine(const ResolvedCase& resolved, const Binding& bound)
    : Engine(with_solids(resolved, bound.ranks), bound) {
  if (fluid && walls)
    check_tallies(resolved.settings, *model.solids, sum_tallies(fluid->walls()->tallies(), ranks));
}

void Engine::draw_fluid(const LocalSnapshot& state) {
  if (!fluid) return;
  std::array<ExactSum, 3> momentum{};
  const auto add = [&](const Double3& p) { add_each(momentum, std::array{p.x, p.y, p.z}); };
  for (const ParticleState& particle : state.particles) {
    const TypeParams& type = model.types[particle.type];
    if (type.inverse_mass > 0) add(particle.velocity * type.mass);
  }
  for (const BodyState& body : state.bodies)
    if (ranks.rank() == 0) add(body.velocity * body.mass);
  fluid->draw(present(), -vector_at(ranks.sum(momentum), 0));
}

void Engine::load_fluid(const FluidSlab& slab, const Units& stored) {
  // Thermal fluctuations and viscous stress both scale as the velocity does.
  load_slab(fluid->nodes(), slab, stored.velocity() / model.units.velocity());
}

void Engine::start(Snapshot state) {
  clock = state.clock;
  lees_edwards = LeesEdwards(model, clock.first_offset);
  lees_edwards.recentre(clock.step);
  if (fluid) {
    if (state.fluid.region.volume() > 0) load_fluid(state.fluid, state.units);
    const bool is_new_stage = clock.step == 0 && clock.noise_offset > 0 && clock.wall_loads.empty();
    if (is_new_stage && monitor) monitor->adopt_flow(present());
    if (is_new_stage && walls && model.kT == 0) fluid->average_over_step(present());
    fluid->start(present());
    if (clock.is_stabilized) fluid->stabilize(present());
    clock.is_stabilized = fluid->is_stabilized();
  }
  if (walls && clock.wall_loads.empty()) {
    clock.wall_loads.resize(model.force_average_steps() * ForceSum::term_count *
                            model.solids->walls().size());
  }
  if (model.particle_count == 0) return;

  validate_particles(state.particles, model, ranks);
  const std::vector<BodyState> rigid = std::exchange(state.bodies, {});
  const double arm = rigid.empty() ? 0 : longest_arm(state.particles, ranks);
  particles.emplace(model, plan, domain, std::move(state));
  fields.emplace(model, plan, domain, *particles);
  // Loads that the snapshot lacks are unknown until the fluid has stepped twice.
  clock.anchor_loads.resize(model.force_average_steps() * 3 * model.anchors.size(),
                            clock.step == 0 ? 0 : NAN);
  if (!rigid.empty()) {
    bodies.emplace(model, domain, *particles, *fields, rigid, arm);
    clock.rigid_virial.resize(model.force_average_steps() * RigidVirial::term_count);
  }
  if (fluid) {
    coupling.emplace(model, plan, domain, *fluid, *particles, *fields, bodies ? &*bodies : nullptr);
  }
  observe();  // finds overlaps and broken bonds
  if (clock.step % model.substeps() != 0 && !clock.holds_velocities) hold_velocities();
  if (coupling && clock.coupling_iterations == 0)
    clock.coupling_iterations = coupling->count_iterations(present());
}

double Engine::kick_overlapping(double limit) {
  update_lists();
  const Buffer<Index> strongest(domain.device, std::vector<Index>{0});
  for_each(domain.device, particles->store().own_count(),
           KickOverlapping{particles->motion(present()), float(limit), strongest.data()});
  return ranks.max(double{bit_cast<float>(strongest.download_one())});
}

Region Engine::fluid_region() const { return fluid ? fluid->lattice().block : Region{}; }

FluidFrame Engine::fluid_frame(const Region& part) {
  return part.volume() == 0 ? FluidFrame{part}
                            : read_frame(fluid->nodes(), fluid->link_masks(), part, model);
}

Engine::Traffic Engine::traffic() const {
  return {.halo_bytes = fluid ? fluid->halo_bytes() : 0,
          .ghost_bytes = particles ? particles->ghost_bytes() : 0,
          .rebuilds = rebuilds};
}

}  // namespace seston
